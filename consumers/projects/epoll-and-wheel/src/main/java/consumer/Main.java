package consumer;

import io.tickloop.spi.TimerQueueProvider;
import java.util.Comparator;
import java.util.ServiceLoader;

/** Dependencies alone swap the backend and the timer queue. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Claims.checkBackendsFound("epoll");
        Claims.checkLoopRunsOn("epoll");
        Echo.checkALineComesBack();
        TimerQueueProvider best = ServiceLoader.load(TimerQueueProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .max(Comparator.comparingInt(TimerQueueProvider::rank))
                .orElseThrow();
        Claims.check("the timer queue of the highest rank", "wheel", best.name());
    }
}
