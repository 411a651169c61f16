package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.tickloop.EventBase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Other threads end connections, and the base, while traffic flows. The probes check each {@code onClose}. */
class RacesTest extends NetTest {
    private static final int ROUNDS = Integer.getInteger("net.rounds", 10);

    @Test
    void everyConnectionClosesOnceAndEchoesAPrefixOfWhatItWrote() throws Exception {
        byte[] bytes = noise(200_000);
        for (int round = 0; round < (isPlain() ? ROUNDS : ROUNDS / 2); round++) {
            var random = new SplittableRandom(round);
            EventBase base = started();
            Listener listener = Listener.open(base, ANY_PORT, server().readTimeout(seconds(30)), () -> probe().whenOpen(
                            connection -> connection.pipeTo(connection)));
            List<Probe> clients = new ArrayList<>();
            List<FutureTask<Boolean>> halfClosed = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                Probe probe = probe();
                clients.add(probe);
                Connection connection = Connection.connect(base, listener.address(), client(), probe);
                SplittableRandom own = random.split();
                halfClosed.add(inBackground(() -> drive(connection, bytes, own)));
            }
            boolean cutShort = round % 2 == 0;
            if (cutShort) {
                halfClosed.get(0).get();
                base.close();
            }
            for (int i = 0; i < clients.size(); i++) {
                Throwable cause = clients.get(i).closed.get();
                byte[] echoed = clients.get(i).received.toByteArray();
                boolean whole = halfClosed.get(i).get() && (!cutShort || cause == null);
                assertArrayEquals(whole ? bytes : Arrays.copyOf(bytes, echoed.length), echoed, "round " + round);
            }
            base.close();
        }
    }

    /** Returns whether it ended with a half-close, after which the whole echo is due. */
    private static boolean drive(Connection connection, byte[] bytes, SplittableRandom random) {
        for (int written = 0; written < bytes.length; ) {
            int count = Math.min(bytes.length - written, random.nextInt(3000));
            connection.pauseReading();
            connection.write(bytes, written, count);
            connection.resumeReading();
            written += count;
        }
        int ending = random.nextInt(4);
        switch (ending) {
            case 0 -> connection.abort();
            case 1 -> connection.close();
            default -> connection.shutdownOutput();
        }
        return ending > 1;
    }
}
