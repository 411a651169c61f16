package io.tickloop.net;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A program whose calls on connections run out of stack or heap, and are repeated. It throws if a promise is broken.
 */
final class ExhaustedCalls {
    private static final byte[] MESSAGE = new byte[40_000];

    private static Object ballast;

    private final EventBase base;
    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private int thrown;

    private final class Pair implements ConnectionHandler {
        final CompletableFuture<Connection> opened = new CompletableFuture<>();
        final CompletableFuture<Throwable> closed = new CompletableFuture<>();
        final Connection connection =
                Connection.connect(base, door.getLocalSocketAddress(), ConnectionOptions.defaults(), this);
        final Socket peer = door.accept();

        Pair() throws Exception {
            opened.get();
        }

        @Override
        public void onOpen(Connection open) {
            opened.complete(open);
        }

        @Override
        public void onData(Connection open) {
            if (open.input().readByte() == 1) {
                fillHeap();
                open.write(new byte[1 << 20]);
            }
            ByteBuffer largerThanTheHeap = ByteBuffer.allocateDirect(32 << 20);
            try {
                open.write(largerThanTheHeap);
            } catch (OutOfMemoryError full) {
                open.close();
            }
        }

        @Override
        public void onClose(Connection gone, Throwable cause) {
            closed.complete(cause);
        }

        /** The peer must get all the bytes and a clean end, or no more than those and a reset. */
        void check(int expected, boolean aborted) throws Exception {
            Reading got = Reading.toTheEnd(peer.getInputStream());
            peer.close();
            Throwable cause = closed.get();
            boolean clean = got.failure() == null;
            if (clean != (cause == null)
                    || (clean && (aborted || got.bytes().length != expected))
                    || got.bytes().length > expected + (clean ? 0 : MESSAGE.length)) {
                throw new AssertionError(
                        got.bytes().length + " of " + expected + " bytes, " + got.failure() + ", " + cause);
            }
        }
    }

    private ExhaustedCalls(EventBase base) throws IOException {
        this.base = base;
    }

    public static void main(String[] arguments) throws Exception {
        try (EventBase base = EventBase.builder()
                .backend(arguments[0])
                .errorHandler((event, error) -> {})
                .build()
                .start()) {
            var program = new ExhaustedCalls(base);
            for (int round = 0; round < 24; round++) {
                program.outOfStack(round);
            }
            System.out.println("out of stack: " + (program.thrown > 0));
            program.thrown = 0;
            for (int round = 0; round < 4; round++) {
                program.outOfHeap(round);
            }
            System.out.println("out of heap: " + (program.thrown > 0));
            program.catchATornWriteInACallback();
            program.failWithAFullHeap();
            System.out.println("freed");
        }
    }

    private void outOfStack(int round) throws Exception {
        var pair = new Pair();
        Connection connection = pair.connection;
        ByteBuffer buffer = ByteBuffer.wrap(MESSAGE);
        boolean aborts = round % 3 == 2;
        List<Runnable> calls = List.of(
                round % 2 == 0 ? () -> connection.write(MESSAGE) : () -> connection.write(buffer),
                aborts ? connection::abort : connection::close);
        // Every other time the write gets its stack, so that the close is what has to succeed.
        if (round % 4 >= 2) {
            calls.get(0).run();
        }
        var thread = new Thread(
                null, () -> calls.subList(round % 4 / 2, 2).forEach(this::repeatFromTheDepth), "deep", 200 << 10);
        thread.start();
        thread.join();
        pair.check(MESSAGE.length, aborts);
    }

    /** Recurses until the stack is full, and then tries the call with one more frame of room each time. */
    @SuppressWarnings("InfiniteRecursion")
    private void repeatFromTheDepth(Runnable call) {
        try {
            repeatFromTheDepth(call);
        } catch (StackOverflowError full) {
            thrown++;
            call.run();
        }
    }

    private void outOfHeap(int round) throws Exception {
        var pair = new Pair();
        Connection connection = pair.connection;
        boolean aborts = round == 3;
        Runnable write = () -> connection.write(MESSAGE);
        Runnable end = aborts ? connection::abort : connection::close;
        for (Runnable call : List.of(write, end)) {
            if (call.equals(end) || round == 0) {
                fillHeap();
            }
            try {
                call.run();
            } catch (OutOfMemoryError full) {
                ballast = null;
                thrown++;
                call.run();
            }
            ballast = null;
        }
        pair.check(MESSAGE.length, aborts);
    }

    private void catchATornWriteInACallback() throws Exception {
        var pair = new Pair();
        pair.peer.getOutputStream().write(2);
        pair.check(0, true);
    }

    /** The ballast stays, so there is room to go on only once the connection has let go of its megabytes. */
    private void failWithAFullHeap() throws Exception {
        var pair = new Pair();
        pair.connection.writeLater(new CompletableFuture<>());
        for (int i = 0; i < 100; i++) {
            pair.connection.write(MESSAGE);
        }
        pair.peer.getOutputStream().write(1);
        while (!pair.closed.isDone()) {
            Thread.onSpinWait();
        }
        if (!(pair.closed.get() instanceof OutOfMemoryError) || pair.connection.bytesQueued() > 0) {
            throw new AssertionError(pair.closed.get());
        }
        pair.check(0, true);
        ballast = null;
    }

    private static void fillHeap() {
        for (int size = 1 << 16; size > 0; size /= 16) {
            try {
                while (true) {
                    Object[] link = new Object[size];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError expected) {
                // Smaller pieces fill what is left.
            }
        }
    }
}
