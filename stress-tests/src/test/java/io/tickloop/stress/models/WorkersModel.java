package io.tickloop.stress.models;

import java.util.concurrent.Executor;
import org.jetbrains.lincheck.datastructures.Operation;

/** The same with workers, whose queue one of the threads serves. */
public class WorkersModel extends ExecutorModel {
    private final Pool pool;

    private static final class Pool implements Executor {
        private volatile Runnable waiting;

        @Override
        public void execute(Runnable task) {
            waiting = task;
        }
    }

    public WorkersModel() {
        this(new Pool());
    }

    private WorkersModel(Pool pool) {
        super(base -> base.asScheduledExecutor(pool));
        this.pool = pool;
    }

    @Operation
    public void serve() {
        Runnable task = pool.waiting;
        if (task != null) {
            pool.waiting = null;
            task.run();
            noteStrayInterrupt();
        }
    }

    @Override
    void validate() {
        runOut();
        serve();
        super.validate();
    }
}
