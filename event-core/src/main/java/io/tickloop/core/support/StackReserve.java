package io.tickloop.core.support;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * Makes a call overflow the stack before it has changed anything, or not at all. Any thread may use it.
 *
 * <p>Any method call can throw {@link StackOverflowError}, also between JCTools' claim of a slot and its store, or half
 * way through sifting a heap. Nothing can be repaired then, because the repair would overflow too. So each call that
 * changes something first makes sure of more stack than it will need.
 *
 * <p>A recursion of that depth would cost more than the add itself. A {@link WideFrame} is nearly
 * free: compiled code keeps no unused variable, but HotSpot still checks on entry that the stack could hold the frame,
 * in case the method has to go back to the interpreter. That check is one store for each page. It ignores a frame that
 * is smaller than a page, so where pages are larger than 16 KB this class recurses after all.
 */
public final class StackReserve {

    /** Enough for 6 KB, since a compiled call takes 16 bytes or more. */
    private static final int RECURSION_DEPTH = 384;

    /** A system property that lets a test take the path of large pages on any machine. */
    private static final String PAGE_SIZE_FOR_TESTS = "tickloop.test.pageSize";

    private static final boolean WIDE_FRAME_IS_CHECKED =
            Integer.getInteger(PAGE_SIZE_FOR_TESTS, pageSize()) <= WideFrame.BYTES;

    private StackReserve() {}

    /** Throws {@link StackOverflowError} unless the caller has room for any one operation of the engine. */
    public static void ensure() {
        if (WIDE_FRAME_IS_CHECKED) {
            WideFrame.enter();
        } else {
            recurse(RECURSION_DEPTH);
        }
    }

    private static void recurse(int depth) {
        if (depth > 0) {
            recurse(depth - 1);
        }
    }

    /** An upper bound. Only Linux has large pages, and says so in a file. Asking {@code Unsafe} would take 20 ms. */
    private static int pageSize() {
        if (!System.getProperty("os.name", "").equals("Linux")
                || System.getProperty("os.arch", "").equals("amd64")) {
            return WideFrame.BYTES;
        }
        try (var mappings = new FileInputStream("/proc/self/smaps")) {
            String first = new String(mappings.readNBytes(1024), StandardCharsets.ISO_8859_1);
            int start = first.indexOf(':', first.indexOf("KernelPageSize")) + 1;
            return 1024
                    * Integer.parseInt(
                            first.substring(start, first.indexOf("kB", start)).strip());
        } catch (IOException | RuntimeException unknown) {
            return Integer.MAX_VALUE;
        }
    }
}
