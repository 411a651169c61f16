package io.tickloop.core.support;

import org.jspecify.annotations.Nullable;

/** A task of ours that stands for one of the user's, which is the one to name in logs and dumps. */
public interface Wrapper {
    /** The user's task, or null once it has been let go. */
    @Nullable
    Object wrapped();
}
