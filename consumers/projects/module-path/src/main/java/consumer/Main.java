package consumer;

import io.tickloop.EventBase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Runs as a named module. The arguments are the Java version and the backend to expect. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Claims.check(
                "the Java version", Integer.parseInt(args[0]), Runtime.version().feature());
        Claims.check(
                "the API is a named module", true, EventBase.class.getModule().isNamed());
        Claims.check(
                "the epoll module is present",
                true,
                ModuleLayer.boot().findModule("io.tickloop.backend.epoll").isPresent());
        Claims.checkLoopRunsOn(args[1]);
        Echo.checkALineComesBack();
        Claims.check(
                "the events recorded",
                Set.of("io.tickloop.SlowCallback", "io.tickloop.LateTimer"),
                recordASlowCallback());
    }

    private static Set<String> recordASlowCallback() throws IOException {
        Path file = Path.of("target", "loop.jfr");
        try (Recording recording = new Recording();
                EventBase base = EventBase.create()) {
            recording.start();
            base.newTimer((event, ready) -> {
                        base.exitAfter(Duration.ofMillis(1));
                        Thread.sleep(50);
                    })
                    .add(Duration.ZERO);
            base.run();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .map(event -> event.getEventType().getName())
                .filter(name -> name.startsWith("io.tickloop."))
                .collect(Collectors.toSet());
    }
}
