package io.tickloop.backend.nio;

/**
 * The buffer that a JDK selector hands to the kernel, which limits what one select finds.
 *
 * @param slots how many results it holds
 * @param slotsPerKey how many of them one key can take
 */
record ResultBuffer(int slots, int slotsPerKey) {
    static final ResultBuffer EPOLL = new ResultBuffer(1024, 1);

    /** Reading and writing are two filters, each with a result of its own. No other system's buffer fills sooner. */
    static final ResultBuffer KQUEUE = new ResultBuffer(256, 2);

    static ResultBuffer of(String osName) {
        return osName.equals("Linux") ? EPOLL : KQUEUE;
    }

    /** Whether that many keys and the selector's wake-up may have left no room for another result. */
    boolean mayBeFilledBy(int keys) {
        return keys * slotsPerKey + 1 >= slots;
    }
}
