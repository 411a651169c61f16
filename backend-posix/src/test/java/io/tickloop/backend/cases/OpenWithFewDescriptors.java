package io.tickloop.backend.cases;

import io.tickloop.backend.posix.Architecture;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.nio.channels.Channel;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** Opens a backend with no descriptors left, then one, and so on. It prints each outcome and any leak. */
final class OpenWithFewDescriptors {
    private OpenWithFewDescriptors() {}

    public static void main(String[] arguments) throws Exception {
        var constructor = Class.forName(arguments[0]).getDeclaredConstructor();
        constructor.setAccessible(true);
        var provider = (BackendProvider) constructor.newInstance();
        openFirstWithNone(provider);
        provider.open().close();
        Deque<Channel> hoard = new ArrayDeque<>();
        takeAll(hoard);
        int full = hoard.size();
        for (int spare = 0; spare <= 3; spare++) {
            for (int i = 0; i < spare; i++) {
                hoard.pop().close();
            }
            System.out.println(tryOpen(provider));
            takeAll(hoard);
            if (hoard.size() != full) {
                System.out.println("leaked " + (full - hoard.size()));
            }
        }
    }

    /** The first open also links libc. */
    private static void openFirstWithNone(BackendProvider provider) throws IOException {
        // Loading a class from a directory takes a descriptor too. An open that is refused loads them and links
        // nothing.
        String osName = System.setProperty("os.name", "none");
        tryOpen(provider);
        System.setProperty("os.name", osName);
        Architecture.current();

        Deque<Channel> hoard = new ArrayDeque<>();
        takeAll(hoard);
        System.out.println(tryOpen(provider));
        for (Channel channel : hoard) {
            channel.close();
        }
    }

    private static String tryOpen(BackendProvider provider) {
        try {
            provider.open().close();
            return "opened";
        } catch (IOException refused) {
            return refused.getMessage();
        }
    }

    private static void takeAll(Deque<Channel> hoard) {
        try {
            while (true) {
                hoard.push(FileChannel.open(Path.of("/dev/null")));
            }
        } catch (IOException noneLeft) {
            // That was the aim.
        }
    }
}
