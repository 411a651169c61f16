package io.tickloop.net.report;

import java.io.IOException;

/** The cause of a close for one of the limits on memory. */
public final class LimitPassed extends IOException {
    private static final long serialVersionUID = 1;

    public LimitPassed(String message) {
        super(message);
    }
}
