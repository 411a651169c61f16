package io.tickloop.backend.cases;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;

/** Watches 60 descriptors, lowers the limit to 10, and prints how many each of its waits reports. */
final class WaitUnderALoweredLimit {
    private WaitUnderALoweredLimit() {}

    public static void main(String[] arguments) throws Exception {
        var constructor = Class.forName(arguments[0]).getDeclaredConstructor();
        constructor.setAccessible(true);
        var sink = new CountingSink();
        try (Backend backend = ((BackendProvider) constructor.newInstance()).open()) {
            int[] descriptors = new int[60];
            for (int i = 0; i < descriptors.length; i++) {
                descriptors[i] = TestLibc.succeed("eventfd", 0, 0);
                backend.watch(ReadWatch.raw(descriptors[i]));
            }
            long usual = TestLibc.limitDescriptors(10);
            backend.await(3_000_000, sink);
            backend.wake();
            backend.await(Backend.FOREVER, sink);
            System.out.println(sink.reports);
            for (int i : new int[] {0, 31, 59}) {
                TestLibc.succeed("eventfd_write", descriptors[i], 1);
            }
            backend.await(Backend.FOREVER, sink);
            System.out.println(sink.reports);
            TestLibc.limitDescriptors(usual);
        }
    }
}
