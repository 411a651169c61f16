package io.tickloop.core.executor;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * What was given to {@code execute}. Nobody holds a future of it, so a failure goes to the error handler. It is half
 * the size of a {@link ScheduledTask}, which counts where each cache line has to go from one core to another.
 */
final class Command implements Task {
    private static final VarHandle STATUS = Handles.field(MethodHandles.lookup(), "status", short.class);
    private static final VarHandle RUNNER = Handles.field(MethodHandles.lookup(), "runner", Thread.class);

    private final LoopExecutor executor;
    private final Runnable work;

    private volatile short status;

    private volatile @Nullable Thread runner;

    private @Nullable Task older;
    private @Nullable Task newer;

    Command(LoopExecutor executor, Runnable work) {
        this.executor = executor;
        this.work = requireNonNull(work, "command");
    }

    @Override
    public void perform() {
        try {
            work.run();
        } catch (Throwable error) {
            executor.report(work, error);
        }
        finishRun(SUCCEEDED);
    }

    @Override
    public void skip(Throwable refusal) {
        finishRun(FAILED);
    }

    @Override
    public LoopExecutor executor() {
        return executor;
    }

    @Override
    public long deadline() {
        return 0;
    }

    @Override
    public boolean awaitsTimer() {
        return false;
    }

    @Override
    public boolean isPeriodic() {
        return false;
    }

    @Override
    public Runnable asSubmitted() {
        return work;
    }

    @Override
    public Object wrapped() {
        return work;
    }

    // ---- Storage.

    @Override
    public int status() {
        return status;
    }

    @Override
    public boolean replaceStatus(int expected, int next) {
        return STATUS.compareAndSet(this, (short) expected, (short) next);
    }

    @Override
    public @Nullable Thread runner() {
        return runner;
    }

    @Override
    public void setRunner(@Nullable Thread thread) {
        RUNNER.setOpaque(this, thread);
    }

    @Override
    public @Nullable Task older() {
        return older;
    }

    @Override
    public void setOlder(@Nullable Task task) {
        older = task;
    }

    @Override
    public @Nullable Task newer() {
        return newer;
    }

    @Override
    public void setNewer(@Nullable Task task) {
        newer = task;
    }
}
