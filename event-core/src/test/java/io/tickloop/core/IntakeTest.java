package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import io.tickloop.Ready;
import io.tickloop.RunResult;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.EventKind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The loop runs out of memory while it takes in another thread's change. */
class IntakeTest {
    private static final class Failing extends WatcherEvent<Watcher> {
        boolean heapIsFull;

        Failing(Engine engine) {
            super(engine, EventKind.HOOK, true);
        }

        @Override
        void syncSource() {
            if (heapIsFull) {
                heapIsFull = false;
                throw new OutOfMemoryError();
            }
        }

        @Override
        Watcher self() {
            return this;
        }

        @Override
        void invoke(Ready ready) {}

        @Override
        String describe() {
            return "watcher";
        }
    }

    @Test
    void aWatchersCancelIsTriedAgain() {
        List<Throwable> errors = new ArrayList<>();
        try (var base = (LoopBase) EventBase.builder()
                .errorHandler((event, error) -> errors.add(error))
                .build()) {
            var watcher = new Failing(base.engine);
            watcher.add();
            base.runNonBlocking();
            watcher.cancel();
            watcher.heapIsFull = true;
            assertEquals(RunResult.NOTHING_PENDING, base.run());
            assertEquals(1, errors.size());
        }
    }
}
