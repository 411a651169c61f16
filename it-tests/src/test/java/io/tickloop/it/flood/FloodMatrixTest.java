package io.tickloop.it.flood;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of flood against each kind of bystander. It counts the flood's callbacks that pass the bystander. */
class FloodMatrixTest extends OnEveryBackend {
    enum Kind {
        READINESS,
        TIMEOUTS,
        TASKS
    }

    enum Flood {
        TASKS_FROM_OUTSIDE(Kind.TASKS),
        TASKS_FROM_A_CALLBACK(Kind.TASKS),
        TASKS_THAT_RESUBMIT_THEMSELVES(Kind.TASKS),
        ACTIVATIONS(Kind.TASKS),
        DUE_TIMERS(Kind.TIMEOUTS),
        DUE_TIMERS_FROM_OUTSIDE(Kind.TIMEOUTS),
        DUE_WALL_TIMERS(Kind.TIMEOUTS),
        READY_CHANNELS(Kind.READINESS);

        final Kind kind;

        Flood(Kind kind) {
            this.kind = kind;
        }

        boolean hasAPriority() {
            return kind != Kind.TASKS || this == ACTIVATIONS;
        }
    }

    enum Bystander {
        TIMER(Kind.TIMEOUTS),
        TIMER_FROM_OUTSIDE(Kind.TIMEOUTS),
        WALL_TIMER(Kind.TIMEOUTS),
        CHANNEL(Kind.READINESS),
        TASK_FROM_OUTSIDE(Kind.TASKS),
        ACTIVATION_FROM_OUTSIDE(Kind.TASKS);

        final Kind kind;

        Bystander(Kind kind) {
            this.kind = kind;
        }
    }

    enum Speed {
        /** A millisecond has four of these. One may pass before the loop looks, and one before they give way. */
        SLOW(250, 200, 2, 9),

        /** Likewise, with a batch in place of the first millisecond. */
        FAST(1, 6000, 100, 1024 + 1000 + 32);

        final int micros;
        final int floodSize;
        final int bystanderComesAt;
        final int mostThatPass;

        Speed(int micros, int floodSize, int bystanderComesAt, int mostThatPass) {
            this.micros = micros;
            this.floodSize = floodSize;
            this.bystanderComesAt = bystanderComesAt;
            this.mostThatPass = mostThatPass;
        }
    }

    private static final int TASK_PRIORITY = 1;

    private EventBase base;
    private Speed speed;
    private Runnable bystanderComes;
    private int flooded;
    private boolean served;

    static List<Arguments> cases() {
        List<Arguments> cases = new ArrayList<>();
        for (Flood flood : Flood.values()) {
            for (Bystander bystander : Bystander.values()) {
                for (Speed speed : Speed.values()) {
                    if (flood.kind != bystander.kind) {
                        cases.add(Arguments.of(flood, speed, bystander, TASK_PRIORITY, TASK_PRIORITY));
                    }
                    if (bystander != Bystander.TASK_FROM_OUTSIDE) {
                        cases.add(Arguments.of(flood, speed, bystander, TASK_PRIORITY, 0));
                    } else if (flood.hasAPriority()) {
                        cases.add(Arguments.of(flood, speed, bystander, 2, TASK_PRIORITY));
                    }
                }
            }
        }
        return cases;
    }

    @ParameterizedTest(name = "{1} {0} at priority {3} against a {2} at {4}")
    @MethodSource("cases")
    void fewPass(Flood flood, Speed speed, Bystander bystander, int floodPriority, int priority) throws IOException {
        this.speed = speed;
        base = open(realTime().priorities(3));
        bystanderComes = prepare(bystander, priority);
        start(flood, floodPriority);

        assertEquals(RunResult.BROKEN, base.run());
        int passed = flooded - speed.bystanderComesAt;
        assertTrue(passed <= speed.mostThatPass, () -> passed + " callbacks passed");
    }

    private void floodCallback() {
        if (!served) {
            Work.spinMicros(speed.micros);
            if (++flooded == speed.bystanderComesAt) {
                bystanderComes.run();
            }
        }
    }

    private void serve() {
        served = true;
        base.breakLoop();
    }

    private Runnable prepare(Bystander bystander, int priority) throws IOException {
        Callback<Event> serve = (event, ready) -> serve();
        Event timer = base.newTimer(serve).priority(priority);
        return switch (bystander) {
            case TIMER -> () -> timer.add(Duration.ZERO);
            case TIMER_FROM_OUTSIDE -> fromOutside(() -> timer.add(Duration.ZERO));
            case WALL_TIMER -> base.newWallTimer(Instant.EPOCH, serve).priority(priority)::add;
            case TASK_FROM_OUTSIDE -> fromOutside(() -> base.execute(this::serve));
            case ACTIVATION_FROM_OUTSIDE -> fromOutside(timer::activate);
            case CHANNEL -> {
                Pipe pipe = pipe();
                base.newIo(pipe.source(), READ, serve).priority(priority).add();
                yield () -> assertDoesNotThrow(() -> send(pipe.sink()));
            }
        };
    }

    private static Runnable fromOutside(Runnable call) {
        return () -> assertDoesNotThrow(() -> onAnotherThread(call));
    }

    private void start(Flood flood, int priority) throws IOException {
        Callback<Event> callback = (event, ready) -> floodCallback();
        Runnable tasks = times(() -> base.execute(this::floodCallback));
        Runnable timers = times(() -> base.newTimer(callback).priority(priority).add(Duration.ZERO));
        switch (flood) {
            case TASKS_FROM_OUTSIDE -> base.execute(fromOutside(tasks));
            case TASKS_FROM_A_CALLBACK -> base.execute(tasks);
            case TASKS_THAT_RESUBMIT_THEMSELVES -> base.execute(this::resubmit);
            case ACTIVATIONS ->
                base.execute(
                        times(() -> base.newTimer(callback).priority(priority).activate()));
            case DUE_TIMERS -> timers.run();
            case DUE_TIMERS_FROM_OUTSIDE -> base.execute(fromOutside(timers));
            case DUE_WALL_TIMERS ->
                times(() -> base.newWallTimer(Instant.MIN, callback)
                                .priority(priority)
                                .add())
                        .run();
            case READY_CHANNELS -> {
                List<Pipe> pipes = List.of(readyPipe(), readyPipe(), readyPipe());
                for (int i = 0; i < speed.floodSize; i++) {
                    base.newIo(pipes.get(i % 3).source(), READ, callback)
                            .priority(priority)
                            .persistent()
                            .add();
                }
            }
        }
    }

    private Runnable times(Runnable call) {
        return () -> IntStream.range(0, speed.floodSize).forEach(i -> call.run());
    }

    private void resubmit() {
        floodCallback();
        if (!served) {
            base.execute(this::resubmit);
        }
    }
}
