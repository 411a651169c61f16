package io.tickloop.it.backend;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Drives a backend while the heap is full, and prints only what goes wrong. It is also compiled for Java 17. */
final class FullHeap {
    private static final Object[] BALLAST = new Object[4096];

    /** The ballast below this index stays, so that filling up again takes few collections. */
    private static int permanent;

    private static int used;

    private FullHeap() {}

    public static void main(String[] arguments) throws Exception {
        String name = arguments[0];
        new Probe().close();
        var idle = new Probe();
        wakeOften(new Idle());
        Probe.SINK.ready(idle, true, false, false);
        wakeFromTheFirstCall(name);

        // The JDK's selector boxes descriptors, which allocates from 128 on.
        List<Probe> low = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            low.add(new Probe());
        }
        int before = countDescriptors();
        for (int spare = 0; spare <= 400; spare += 16) {
            failSomewhere(name, spare);
        }
        check(countDescriptors() == before, "descriptors leaked");
        for (Probe probe : low) {
            probe.close();
        }
    }

    /** A wake must not fail, though there has never been one, since the loop would sleep on. */
    private static void wakeFromTheFirstCall(String name) throws Exception {
        var silent = new Probe();
        Backend backend = Probe.open(name);
        backend.watch(silent);
        fill(1 << 20);
        wakeOften(backend);
        empty();
        backend.unwatch(silent);
        backend.await(Backend.FOREVER, Probe.SINK);
        backend.close();
        silent.close();
    }

    /** More often than it takes the JDK to customize a method handle. */
    private static void wakeOften(Backend backend) {
        for (int i = 0; i < 300; i++) {
            backend.wake();
        }
    }

    /** Makes changes with that many bytes to spare, and repeats whichever call fails once there is memory again. */
    private static void failSomewhere(String name, int spare) throws Exception {
        var kept = new Probe().readable();
        var added = new Probe().readable();
        var removed = new Probe().readable();
        var closed = new Probe();
        Backend backend = Probe.open(name);
        backend.watch(kept);
        backend.watch(removed);
        backend.watch(closed);
        backend.await(0, Probe.SINK);
        closed.channel().close();

        leaveOnly(spare);
        int step = 0;
        while (step < 4) {
            try {
                switch (step) {
                    case 0 -> backend.watch(added);
                    case 1 -> backend.unwatch(removed);
                    case 2 -> backend.flush();
                    default -> backend.await(0, Probe.SINK);
                }
                step++;
            } catch (OutOfMemoryError full) {
                if (!empty()) {
                    throw full;
                }
            }
        }
        empty();

        String when = " with " + spare + " bytes to spare";
        check(closed.closes > 0, "a close was lost" + when);
        backend.unwatch(closed);
        kept.readies = 0;
        added.readies = 0;
        removed.readies = 0;
        backend.await(0, Probe.SINK);
        check(kept.readies == 1 && added.readies == 1 && removed.readies == 0, "wrong reports" + when);
        check(!removed.channel().isRegistered() && !closed.channel().isRegistered(), "a channel is held" + when);
        backend.close();
        for (Probe probe : List.of(kept, added, removed, closed)) {
            probe.close();
        }
    }

    private static void leaveOnly(int bytes) {
        int gap = permanent == 0 ? keepMostBallast() : used++;
        BALLAST[gap] = bytes == 0 ? null : new byte[bytes - 16];
        fill(1 << 13);
        BALLAST[gap] = null;
    }

    /** Fills the heap for good but for 256 KB, and returns a free index. */
    private static int keepMostBallast() {
        BALLAST[used++] = new byte[1 << 18];
        fill(1 << 20);
        BALLAST[0] = null;
        permanent = used;
        return used++;
    }

    private static void fill(int largest) {
        for (int size = largest; size > 0; size /= 16) {
            fillWith(size < 16 ? 0 : size);
        }
    }

    private static void fillWith(int size) {
        try {
            while (true) {
                BALLAST[used] = new byte[size];
                used++;
            }
        } catch (OutOfMemoryError full) {
            // That was the aim.
        }
    }

    /** Returns whether there was anything to drop. */
    private static boolean empty() {
        boolean any = used > permanent;
        while (used > permanent) {
            BALLAST[--used] = null;
        }
        return any;
    }

    private static int countDescriptors() {
        return new File("/proc/self/fd").list().length;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /** Lets {@link #wakeOften} resolve its own references without warming up a real backend. */
    private static final class Idle implements Backend {
        @Override
        public void watch(Watch watch) {}

        @Override
        public void unwatch(Watch watch) {}

        @Override
        public void await(long timeoutNanos, Sink sink) {}

        @Override
        public void wake() {}

        @Override
        public void close() {}
    }
}
