package io.tickloop.testkit;

import io.tickloop.spi.Watch;
import java.nio.channels.SelectableChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A watch whose wants the tests set. */
final class SuiteWatch implements Watch {
    private final @Nullable SelectableChannel channel;
    private final int descriptor;
    private @Nullable Object attachment;
    Set<Report> wants = Set.of();
    boolean edgeTriggered;

    SuiteWatch(SelectableChannel channel) {
        this.channel = channel;
        this.descriptor = -1;
    }

    SuiteWatch(int descriptor) {
        this.channel = null;
        this.descriptor = descriptor;
    }

    @Override
    public @Nullable SelectableChannel channel() {
        return channel;
    }

    @Override
    public int descriptor() {
        if (channel != null) {
            throw new IllegalStateException("This watch has a channel");
        }
        return descriptor;
    }

    @Override
    public boolean wantsRead() {
        return wants.contains(Report.READ);
    }

    @Override
    public boolean wantsWrite() {
        return wants.contains(Report.WRITE);
    }

    @Override
    public boolean wantsPeerClose() {
        return wants.contains(Report.PEER_CLOSE);
    }

    @Override
    public boolean isEdgeTriggered() {
        return edgeTriggered;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public void attach(@Nullable Object attachment) {
        this.attachment = attachment;
    }

    @Override
    public String toString() {
        return (channel == null
                        ? "descriptor " + descriptor
                        : channel.getClass().getSimpleName()) + " wanting " + wants;
    }
}
