package io.tickloop.bench.measure;

/** A figure that a round yields. Costs are for one operation. */
public enum Metric {
    CPU("CPU", "ns"),
    TIME("time", "ns"),
    RATE("rate", "M/s"),
    ALLOCATED("allocated", "B"),
    FOOTPRINT("size", "B"),
    /** The part of the size that lies in direct buffers. */
    DIRECT("direct", "B"),
    /** How much larger a connection is after much traffic than after little. */
    GROWTH("growth", "B"),
    /** System calls that write, for each one that reads. */
    WRITES("writes", "/read"),
    P50("p50", "µs"),
    P99("p99", "µs"),
    /** CPU time as a share of the elapsed time. */
    LOAD("load", "%"),
    /** The rate that a paced producer kept up. One that its scheduler holds back makes an easier round. */
    PACE("pace", "M/s"),
    /** How often the scheduler's thread comes out of a sleep. */
    WAKE_UPS("wake-ups", "/s"),
    /** The CPU time of the loop's longest turn. */
    TURN("longest turn", "ms"),
    START("start", "ms"),
    /** How long the JIT worked during the rounds that count, as a share of their time. */
    JIT("JIT", "%"),
    /** Timers that fired before their deadline. */
    EARLY("early", ""),
    /** Timers that fired in a workload that means to keep them pending. */
    FIRED("fired", "");

    private final String label;
    private final String unit;

    Metric(String label, String unit) {
        this.label = label;
        this.unit = unit;
    }

    public String label() {
        return label;
    }

    public String unit() {
        return unit;
    }

    public boolean higherIsBetter() {
        return this == RATE;
    }

    /** Whether rounds are summed up by their total, since a median would hide a rare incident. */
    public boolean isCount() {
        return this == EARLY || this == FIRED;
    }
}
