package io.tickloop.core.support;

import io.tickloop.Ready;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Every combination of reasons, made once, so that a callback costs no allocation. Their bits fit a byte. */
public final class Reasons implements Ready {
    public static final int READ = 1;
    public static final int WRITE = 1 << 1;
    public static final int PEER_CLOSED = 1 << 2;
    public static final int CLOSED = 1 << 3;
    public static final int SIGNAL = 1 << 4;
    public static final int TIMEOUT = 1 << 5;
    public static final int MANUAL = 1 << 6;

    private static final List<String> NAMES =
            List.of("read", "write", "peer-closed", "closed", "signal", "timeout", "manual");
    private static final Reasons[] ALL = new Reasons[1 << NAMES.size()];

    static {
        for (int bits = 0; bits < ALL.length; bits++) {
            ALL[bits] = new Reasons(bits);
        }
    }

    private final int bits;

    private Reasons(int bits) {
        this.bits = bits;
    }

    public static Ready of(int bits) {
        return ALL[bits];
    }

    @Override
    public boolean isReadable() {
        return has(READ);
    }

    @Override
    public boolean isWritable() {
        return has(WRITE);
    }

    @Override
    public boolean isTimeout() {
        return has(TIMEOUT);
    }

    @Override
    public boolean isManual() {
        return has(MANUAL);
    }

    @Override
    public boolean isClosed() {
        return has(CLOSED);
    }

    @Override
    public boolean isPeerClosed() {
        return has(PEER_CLOSED);
    }

    @Override
    public boolean isSignal() {
        return has(SIGNAL);
    }

    private boolean has(int reason) {
        return (bits & reason) != 0;
    }

    @Override
    public String toString() {
        return IntStream.range(0, NAMES.size())
                .filter(index -> has(1 << index))
                .mapToObj(NAMES::get)
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
