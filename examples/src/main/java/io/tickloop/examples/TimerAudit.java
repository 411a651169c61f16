package io.tickloop.examples;

import java.io.PrintStream;
import java.util.stream.LongStream;

/** Compares the runs that were owed with those that happened, and shows how late they were. */
final class TimerAudit {
    /** A timer is added once, and re-armed once at most. */
    private static final int MOST_RUNS = 2;

    private static final long[] MICROSECOND_LIMITS = {10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000};
    private static final int BAR_WIDTH = 50;

    /** One producer's timers. The producer writes what is owed and the loop what ran, and neither reads the other's. */
    static final class Ledger {
        private final int[] owed;
        private final long[] owedAt;
        private final int[] ran;
        private final long[] ranAt;
        private long adds;
        private long replaced;
        private long cancelled;

        Ledger(int timers) {
            owed = new int[timers];
            owedAt = new long[MOST_RUNS * timers];
            ran = new int[timers];
            ranAt = new long[MOST_RUNS * timers];
        }

        int timers() {
            return owed.length;
        }

        void added(int id, long earliest, boolean wasPending) {
            adds++;
            if (wasPending) {
                replaced++;
                owed[id]--;
            }
            owedAt[MOST_RUNS * id + owed[id]++] = earliest;
        }

        void cancelled(int id) {
            cancelled++;
            owed[id]--;
        }

        void ran(int id, long time) {
            if (ran[id] < MOST_RUNS) {
                ranAt[MOST_RUNS * id + ran[id]] = time;
            }
            ran[id]++;
        }

        long runsOwed() {
            return adds - replaced - cancelled;
        }
    }

    private final long[] histogram = new long[MICROSECOND_LIMITS.length + 1];
    private long timers;
    private long adds;
    private long replaced;
    private long cancelled;
    private long fired;
    private long early;
    private long lost;
    private long doubled;

    void check(Ledger ledger) {
        timers += ledger.timers();
        adds += ledger.adds;
        replaced += ledger.replaced;
        cancelled += ledger.cancelled;
        for (int id = 0; id < ledger.timers(); id++) {
            int owed = ledger.owed[id];
            int ran = ledger.ran[id];
            fired += ran;
            lost += Math.max(0, owed - ran);
            doubled += Math.max(0, ran - owed);
            for (int run = 0; run < Math.min(owed, ran); run++) {
                countLateness(ledger.ranAt[MOST_RUNS * id + run] - ledger.owedAt[MOST_RUNS * id + run]);
            }
        }
    }

    private void countLateness(long nanos) {
        if (nanos < 0) {
            early++;
            return;
        }
        int bucket = 0;
        while (bucket < MICROSECOND_LIMITS.length && nanos >= 1000 * MICROSECOND_LIMITS[bucket]) {
            bucket++;
        }
        histogram[bucket]++;
    }

    boolean addsUp() {
        return adds >= timers && early == 0 && lost == 0 && doubled == 0;
    }

    void print(PrintStream out) {
        out.printf("%nLateness%n");
        long tallest = Math.max(1, LongStream.of(histogram).max().orElseThrow());
        for (int bucket = 0; bucket < histogram.length; bucket++) {
            boolean last = bucket == MICROSECOND_LIMITS.length;
            out.printf(
                    "  %-5s %,7d us %,9d %s%n",
                    last ? "from" : "under",
                    MICROSECOND_LIMITS[last ? bucket - 1 : bucket],
                    histogram[bucket],
                    "#".repeat((int) (BAR_WIDTH * histogram[bucket] / tallest)));
        }
        out.printf(
                "%nTimers: %,d, with %,d adds = %,d fired + %,d replaced by a re-arm + %,d cancelled%n",
                timers, adds, fired, replaced, cancelled);
        out.printf("  %d early, %d lost, %d doubled%n", early, lost, doubled);
    }
}
