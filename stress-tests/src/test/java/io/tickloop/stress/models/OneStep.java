package io.tickloop.stress.models;

/** Runs code as one step of an interleaving. Lincheck does not look inside, so the code must not wait for anybody. */
final class OneStep {
    private OneStep() {}

    static void run(Runnable code) {
        code.run();
    }

    static void repeat(int times, Runnable code) {
        for (int i = 0; i < times; i++) {
            code.run();
        }
    }
}
