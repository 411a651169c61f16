package consumer;

import static consumer.Claims.check;

import com.example.TickloopScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.Scheduler;
import org.apache.pekko.actor.SchedulerTask;
import org.apache.pekko.pattern.AskTimeoutException;
import org.apache.pekko.pattern.Patterns;
import scala.concurrent.ExecutionContext;

final class PekkoChecks {
    private static final Duration SHORT = Duration.ofMillis(2);
    private static final Duration HOUR = Duration.ofHours(1);

    private final ActorSystem system = ActorSystem.create("checks");
    private final Scheduler scheduler = system.scheduler();

    /** What the scheduler has given to {@link #byHand}, which runs nothing by itself. */
    private final BlockingQueue<Runnable> handedOver = new LinkedBlockingQueue<>();

    private final ExecutionContext byHand = ExecutionContext.fromExecutor(handedOver::add);

    private PekkoChecks() {}

    /** Counts the ticks of two timers, which go on until the system ends, and answers nothing. */
    static final class Ticking extends AbstractActorWithTimers {
        private final CountDownLatch atFixedRate;
        private final CountDownLatch withFixedDelay;

        Ticking(CountDownLatch atFixedRate, CountDownLatch withFixedDelay) {
            this.atFixedRate = atFixedRate;
            this.withFixedDelay = withFixedDelay;
        }

        @Override
        public void preStart() {
            getTimers().startTimerAtFixedRate("rate", atFixedRate, SHORT);
            getTimers().startTimerWithFixedDelay("delay", withFixedDelay, SHORT);
        }

        @Override
        public Receive createReceive() {
            return receiveBuilder()
                    .match(CountDownLatch.class, CountDownLatch::countDown)
                    .build();
        }
    }

    static void run() throws Exception {
        var checks = new PekkoChecks();
        check("Pekko: the scheduler", TickloopScheduler.class, checks.scheduler.getClass());
        checks.actors();
        checks.cancelling();
        checks.fixedRate();
        checks.closing();
    }

    private void actors() throws Exception {
        var atFixedRate = new CountDownLatch(3);
        var withFixedDelay = new CountDownLatch(3);
        ActorRef actor = system.actorOf(Props.create(Ticking.class, () -> new Ticking(atFixedRate, withFixedDelay)));
        atFixedRate.await();
        withFixedDelay.await();
        check(
                "Pekko: an actor's timers tick, and a question that it ignores fails",
                AskTimeoutException.class,
                Patterns.ask(actor, "anyone?", SHORT)
                        .handle((reply, failure) -> failure.getClass())
                        .toCompletableFuture()
                        .get());
    }

    private void cancelling() throws Exception {
        var told = new CompletableFuture<String>();
        SchedulerTask task = new SchedulerTask() {
            @Override
            public void run() {
                told.complete("run");
            }

            @Override
            public void cancelled() {
                told.complete("cancelled");
            }
        };
        Cancellable pending = scheduler.scheduleOnce(HOUR, task, system.dispatcher());
        check(
                "Pekko: isCancelled, cancel, cancel again, isCancelled",
                List.of(false, true, false, true),
                List.of(pending.isCancelled(), pending.cancel(), pending.cancel(), pending.isCancelled()));
        check("Pekko: the task is told", "cancelled", told.get());

        Cancellable fired = scheduler.scheduleOnce(SHORT, () -> {}, byHand);
        handedOver.take();
        check("Pekko: a cancel that is too late", List.of(false, false), List.of(fired.cancel(), fired.isCancelled()));
    }

    private void fixedRate() throws Exception {
        var runs = new AtomicInteger();
        Runnable failsTheFifthTime = () -> {
            if (runs.incrementAndGet() == 5) {
                throw new ArithmeticException();
            }
        };
        Cancellable series = scheduler.scheduleAtFixedRate(SHORT, SHORT, failsTheFifthTime, byHand);
        for (int period = 0; period < 10; period++) {
            awaitScheduler(SHORT);
        }
        Runnable first = handedOver.take();
        check("Pekko: runs handed over while one is not done", 0, handedOver.size());
        check("Pekko: late runs are made up for, until one throws", ArithmeticException.class, failureOf(first));
        check("Pekko: that ends the series", List.of(5, false), List.of(runs.get(), series.cancel()));

        // Pekko takes the dead letters for an actor that has stopped.
        Cancellable toNobody =
                scheduler.scheduleAtFixedRate(SHORT, SHORT, system.deadLetters(), "tick", byHand, ActorRef.noSender());
        handedOver.take().run();
        check("Pekko: messages to a stopped actor go on", false, toNobody.cancel());

        check(
                "Pekko: a period of zero",
                IllegalArgumentException.class,
                failureOf(() -> scheduler.scheduleAtFixedRate(SHORT, Duration.ZERO, () -> {}, byHand)));
    }

    private void closing() throws Exception {
        List<String> ran = new CopyOnWriteArrayList<>();
        scheduler.scheduleOnce(SHORT, (Scheduler.TaskRunOnClose) () -> ran.add("marked and due"), byHand);
        handedOver.take().run();
        scheduler.scheduleOnce(HOUR, (Scheduler.TaskRunOnClose) () -> ran.add("marked and outstanding"), byHand);
        scheduler
                .scheduleOnce(HOUR, (Scheduler.TaskRunOnClose) () -> ran.add("marked and cancelled"), byHand)
                .cancel();
        scheduler.scheduleOnce(HOUR, (Runnable) () -> ran.add("not marked"), byHand);
        scheduler.scheduleWithFixedDelay(SHORT, SHORT, () -> ran.add("in flight"), byHand);
        Runnable inFlight = handedOver.take();

        system.terminate();
        system.getWhenTerminated().toCompletableFuture().get();
        check("Pekko: what has run by the end", List.of("marked and due", "marked and outstanding"), ran);
        check("Pekko: a series with a fixed delay ends quietly", Void.class, failureOf(inFlight));
        check(
                "Pekko: new tasks after the close",
                List.of(IllegalStateException.class, IllegalStateException.class, IllegalStateException.class),
                List.of(
                        failureOf(() -> scheduler.scheduleOnce(SHORT, () -> {}, byHand)),
                        failureOf(() -> scheduler.scheduleOnce(SHORT, (Scheduler.TaskRunOnClose) () -> {}, byHand)),
                        failureOf(() -> scheduler.scheduleAtFixedRate(SHORT, SHORT, () -> {}, byHand))));
    }

    private void awaitScheduler(Duration delay) throws InterruptedException {
        var due = new CountDownLatch(1);
        scheduler.scheduleOnce(delay, (Runnable) due::countDown, system.dispatcher());
        due.await();
    }

    /** Returns the class of what the action throws, or else {@code Void}. */
    private static Class<?> failureOf(Runnable action) {
        try {
            action.run();
            return Void.class;
        } catch (RuntimeException failure) {
            return failure.getClass();
        }
    }
}
