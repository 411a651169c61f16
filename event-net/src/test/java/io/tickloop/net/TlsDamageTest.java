package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.RunResult;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * A relay cuts the encrypted stream into random pieces, and damages it at a random place. Each end gets all the bytes
 * and the end, or a part of them and a cause. It is on virtual time, which a spin would stop for good.
 */
class TlsDamageTest extends TlsTest {
    private static final int SEEDS = Integer.getInteger("tls.seeds", 48);

    private enum Damage {
        NONE,
        FLIP,
        DROP,
        INSERT,
        END,
        ABORT
    }

    @Test
    void eachRunGivesTheRightBytesOrOneClearFailure() throws Exception {
        EventBase base = virtual();
        play(base, 0);
        long descriptors = openDescriptors();
        int failures = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            failures += play(base, seed) ? 0 : 1;
        }
        assertTrue(failures > SEEDS / 3, "the damage was rarely reached: " + failures);
        assertTrue(openDescriptors() <= descriptors);
    }

    /** Returns whether both ends closed in order. */
    private boolean play(EventBase base, int seed) throws Exception {
        var random = new SplittableRandom(seed);
        Damage damage = Damage.values()[seed % Damage.values().length];
        byte[] request = noise(1 + random.nextInt(1 << random.nextInt(17)));
        byte[] reply = noise(1 + random.nextInt(1 << random.nextInt(17)));
        boolean toServer = random.nextBoolean();
        int place = random.nextInt(random.nextBoolean() ? 700 : 700 + (toServer ? request : reply).length);
        Wire damaged = new Damaging(random, damage, place);
        Wire intact = new Damaging(random, Damage.NONE, 0);
        Probe accepted = sending(reply);
        Probe outgoing = sending(request);
        relayed(base, accepted, toServer ? damaged : intact, toServer ? intact : damaged, outgoing);
        // It returns only when no socket, timer or task is left.
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        String run = "seed " + seed + ", " + damage + " at " + place;
        boolean serverInOrder = check(accepted, request, run);
        boolean clientInOrder = check(outgoing, reply, run);
        assertTrue(damage != Damage.NONE || (serverInOrder && clientInOrder), run);
        return serverInOrder && clientInOrder;
    }

    private Probe sending(byte[] bytes) {
        return probe().whenOpen(connection -> {
            connection.write(bytes);
            connection.shutdownOutput();
        });
    }

    private static boolean check(Probe probe, byte[] sent, String run) throws Exception {
        assertTrue(probe.closed.isDone(), run);
        Throwable cause = probe.closed.get();
        assertTrue(
                cause == null ? probe.ended.isDone() : cause instanceof IOException && cause.getMessage() != null,
                run + ": " + cause);
        byte[] received = probe.received.toByteArray();
        assertArrayEquals(probe.ended.isDone() ? sent : Arrays.copyOf(sent, received.length), received, run);
        return cause == null;
    }

    private static final class Damaging implements Wire {
        private final SplittableRandom random;
        private final Damage damage;
        private int untilDamage;

        Damaging(SplittableRandom random, Damage damage, int place) {
            this.random = random;
            this.damage = damage;
            this.untilDamage = place;
        }

        @Override
        public void carry(Connection from, Connection to) {
            Input input = from.input();
            if (untilDamage == 0) {
                spoil(input.readByte(), from, to);
                untilDamage = Integer.MAX_VALUE;
            } else {
                int count =
                        Math.min(Math.min(input.available(), untilDamage), 1 + random.nextInt(1 << random.nextInt(16)));
                to.write(input.readBytes(count));
                untilDamage -= count;
            }
            from.pauseReading();
            from.base().schedule(Duration.ofNanos(1000), from::resumeReading);
        }

        private void spoil(byte next, Connection from, Connection to) {
            switch (damage) {
                case NONE -> to.write(new byte[] {next});
                case FLIP -> to.write(new byte[] {(byte) (next ^ (1 << random.nextInt(8)))});
                case DROP -> {}
                case INSERT -> to.write(new byte[] {(byte) random.nextInt(), next});
                case END -> to.shutdownOutput();
                case ABORT -> {
                    from.abort();
                    to.abort();
                }
            }
        }
    }
}
