package io.tickloop.stress.soak;

import io.tickloop.net.Connection;
import java.util.random.RandomGenerator;

/** Both ends of an event-net connection, which a producer writes to, pauses and ends from its own thread. */
final class StreamPair {
    /** Writes go up to 2 to this power bytes, evenly by order of magnitude. */
    private static final int SIZE_BITS = 18;

    private static final int MOST_WRITES = 4;

    private final Audit audit;
    private final StreamEnd client;
    private final StreamEnd server;

    StreamPair(Audit audit, StreamEnd client, StreamEnd server) {
        this.audit = audit;
        this.client = client;
        this.server = server;
    }

    /** Writes a little or a lot, with one end paused meanwhile, and waits for none of it. */
    void send(RandomGenerator random) {
        Connection paused = (random.nextBoolean() ? client : server).opened.join();
        paused.pauseReading();
        for (int writes = random.nextInt(MOST_WRITES + 1); writes > 0; writes--) {
            int count = random.nextInt(1 << random.nextInt(SIZE_BITS + 1));
            if (!client.send(client.opened.join(), count, random)) {
                throw new AssertionError("A live connection has dropped a write");
            }
        }
        paused.resumeReading();
    }

    /** Ends it while bytes are under way, waits for both {@code onClose}s, and checks what each end has seen. */
    void end(RandomGenerator random) throws InterruptedException {
        StreamEnd first = random.nextBoolean() ? client : server;
        StreamEnd second = first.equals(client) ? server : client;
        switch (random.nextInt(3)) {
            case 0 -> {
                client.opened.join().shutdownOutput();
                awaitOrderlyClose();
                server.checkGotAllOf(client);
                client.checkGotAllOf(server);
            }
            case 1 -> {
                first.opened.join().close();
                awaitOrderlyClose();
                second.checkGotAllOf(first);
            }
            default -> {
                first.opened.join().abort();
                awaitClose();
                first.checkCutShort();
                second.checkCutShort();
            }
        }
        audit.streams.increment();
    }

    private void awaitOrderlyClose() throws InterruptedException {
        awaitClose();
        client.checkClosedInOrder();
        server.checkClosedInOrder();
    }

    private void awaitClose() throws InterruptedException {
        Audit.awaitDone(client.closed, "An outgoing connection gets no onClose");
        Audit.awaitDone(server.closed, "An accepted connection gets no onClose");
    }
}
