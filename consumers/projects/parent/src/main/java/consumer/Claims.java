package consumer;

import io.tickloop.BackendInfo;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What the programs check. A claim that holds is printed, and one that does not ends the program. */
final class Claims {
    private Claims() {}

    static void check(String claim, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError(claim + ": expected " + expected + ", but found " + actual);
        }
        System.out.println("ok: " + claim + ": " + actual);
    }

    static void checkBackendsFound(String... bestFirst) {
        check(
                "the backends found",
                List.of(bestFirst),
                EventBase.builder().backends().stream().map(BackendInfo::name).toList());
    }

    /** Checks the default choice of backend, on which a timer then writes to a pipe and an I/O event sees that. */
    static void checkLoopRunsOn(String backend) throws IOException {
        Pipe pipe = Pipe.open();
        try (Pipe.SourceChannel source = pipe.source();
                Pipe.SinkChannel sink = pipe.sink();
                EventBase base = EventBase.create()) {
            check("the backend chosen", backend, base.backendName());
            List<String> ran = new ArrayList<>();
            source.configureBlocking(false);
            base.newIo(source, Interest.READ, (event, ready) -> ran.add(ready.isReadable() ? "read" : "timeout"))
                    .add(base.commonTimeout(Duration.ofSeconds(10)));
            base.newTimer((event, ready) -> {
                        ran.add("write");
                        sink.write(ByteBuffer.allocate(1));
                    })
                    .add(Duration.ofMillis(10));
            base.run();
            check("the callbacks", List.of("write", "read"), ran);
        }
    }

    static boolean hasClass(String name) {
        return ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null;
    }
}
