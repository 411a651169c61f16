package consumer;

import static consumer.Claims.check;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

final class ReactorChecks {
    private static final Duration SHORT = Duration.ofMillis(5);

    private ReactorChecks() {}

    static void run() {
        Scheduler scheduler = ReactorSchedulers.create();
        check(
                "Reactor: an interval",
                List.of("0 on reactor-tickloop", "1 on reactor-tickloop", "2 on reactor-tickloop"),
                Flux.interval(SHORT, scheduler)
                        .map(tick -> tick + " on " + Thread.currentThread().getName())
                        .take(3, false)
                        .collectList()
                        .block());
        check(
                "Reactor: a reply that never comes",
                TimeoutException.class,
                failureOf(Mono.never().timeout(SHORT, scheduler)));
        check(
                "Reactor: a reply in time",
                0L,
                Mono.delay(SHORT, scheduler)
                        .timeout(Duration.ofHours(1), scheduler)
                        .block());
        check(
                "Reactor: block() on the loop's thread",
                IllegalStateException.class,
                failureOf(Mono.delay(SHORT, scheduler)
                        .map(tick -> Mono.delay(SHORT, scheduler).block())));

        Mono.delay(Duration.ofHours(1), scheduler).subscribe(); // Must not keep the JVM alive.
        scheduler.dispose();
    }

    private static Class<?> failureOf(Mono<?> mono) {
        return mono.materialize().block().getThrowable().getClass();
    }
}
