package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;

/** A reader with a timeout. Each message starts the timeout again, and it fires once the writer has gone quiet. */
final class ReadTimeout {
    private ReadTimeout() {}

    public static void main(String[] arguments) throws IOException {
        Pipe pipe = Pipe.open();
        try (EventBase base = EventBase.create();
                Pipe.SourceChannel source = pipe.source();
                Pipe.SinkChannel sink = pipe.sink()) {
            source.configureBlocking(false);
            IoEvent reader = base.newIo(source, Interest.READ, (event, ready) -> {
                if (ready.isReadable()) {
                    ByteBuffer buffer = ByteBuffer.allocate(64);
                    source.read(buffer);
                    System.out.println("Read: " + UTF_8.decode(buffer.flip()));
                } else {
                    System.out.println("Nothing came for a second: timed out.");
                    event.cancel();
                }
            });
            reader.persistent().add(Duration.ofSeconds(1));

            base.newTimer((event, ready) -> sink.write(UTF_8.encode("hello"))).add(Duration.ofMillis(300));
            base.run();
        }
    }
}
