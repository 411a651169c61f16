package io.tickloop.backend.cases;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.util.ServiceLoader;

/** Finds a provider as a service, and prints why it is unavailable or that it works. */
final class OpenByName {
    private OpenByName() {}

    public static void main(String[] arguments) {
        for (BackendProvider provider : ServiceLoader.load(BackendProvider.class)) {
            if (provider.name().equals(arguments[0])) {
                System.out.println(provider.whyUnavailable().orElse("available"));
                System.out.println(tryOut(provider));
            }
        }
    }

    private static String tryOut(BackendProvider provider) {
        try (Backend backend = provider.open();
                DatagramChannel channel = DatagramChannel.open()) {
            backend.watch(ReadWatch.of(channel));
            backend.await(1_000, new CountingSink());
            return "works";
        } catch (IOException refused) {
            return refused.getMessage();
        }
    }
}
