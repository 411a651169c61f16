package io.tickloop.net.socket;

import java.util.concurrent.ThreadFactory;

/** Makes the threads that all bases share. They keep no JVM alive, and inherit no thread-locals. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return work -> {
            var thread = new Thread(null, work, name, 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }
}
