package io.tickloop.bench.report;

/** A target, what was measured for it, and how that came out. */
record Verdict(String target, String measured, Outcome outcome) {
    enum Outcome {
        MET("met"),
        MISSED("MISSED"),
        NO_TARGET("no target"),
        NOT_MEASURED("not measured");

        private final String label;

        Outcome(String label) {
            this.label = label;
        }

        static Outcome of(boolean met) {
            return met ? MET : MISSED;
        }

        String label() {
            return label;
        }
    }
}
