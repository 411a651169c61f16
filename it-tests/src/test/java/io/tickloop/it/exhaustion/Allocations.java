package io.tickloop.it.exhaustion;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What instrumented code calls before each allocation. One thread at a time uses it. */
public final class Allocations {
    /** How often each place has been reached since the last {@link #reset}. */
    static final Map<String, Integer> REACHED = new HashMap<>();

    /** The places that have been made to fail since then. */
    static final List<String> FAILED = new ArrayList<>();

    private static String target = "";
    private static int targetVisit;
    private static int failuresLeft;
    private static boolean failing;
    private static boolean exempt;

    private Allocations() {}

    /** Makes that visit of that place fail, and so many allocations in all from there on, wherever they are. */
    static void reset(String place, int visit, int failures) {
        REACHED.clear();
        FAILED.clear();
        target = place;
        targetVisit = visit;
        failuresLeft = failures;
        failing = false;
    }

    /** Runs a test's own look into the base, in which nothing fails. */
    public static void exempt(Runnable look) {
        exempt = true;
        try {
            look.run();
        } finally {
            exempt = false;
        }
    }

    public static void at(String place) {
        if (exempt) {
            return;
        }
        failing |= REACHED.merge(place, 1, Integer::sum) == targetVisit && place.equals(target);
        if (failing && failuresLeft > 0) {
            failuresLeft--;
            FAILED.add(place);
            throw new OutOfMemoryError("injected at " + place);
        }
    }
}
