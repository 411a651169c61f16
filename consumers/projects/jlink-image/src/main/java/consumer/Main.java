package consumer;

import io.tickloop.EventBase;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs from an image that holds the JVM flags, so its command line has none. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        ModuleFinder image = ModuleFinder.ofSystem();
        Claims.check(
                "the image has the core", true, image.find("io.tickloop.core").isPresent());
        Claims.check("the image has jdk.jfr", false, image.find("jdk.jfr").isPresent());
        Claims.checkLoopRunsOn("epoll");
        Claims.check("SIGTERM reaches the loop", true, catchesItsOwnSignal());
    }

    private static boolean catchesItsOwnSignal() throws IOException {
        var caught = new AtomicBoolean();
        try (EventBase base = EventBase.create()) {
            base.newSignal("TERM", (event, ready) -> {
                        caught.set(true);
                        base.exit();
                    })
                    .add();
            base.exitAfter(Duration.ofSeconds(10));
            new ProcessBuilder(
                            "sh", "-c", "kill -TERM " + ProcessHandle.current().pid())
                    .start();
            base.run();
        }
        return caught.get();
    }
}
