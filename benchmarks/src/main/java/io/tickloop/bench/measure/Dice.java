package io.tickloop.bench.measure;

/** Cheap random numbers (xorshift). Every contender gets the same sequence, the C drivers too. */
public final class Dice {
    private long state = 0x9E3779B97F4A7C15L;

    /** A number from zero to below the bound, or zero if that is the bound. */
    public long below(long bound) {
        state ^= state << 13;
        state ^= state >>> 7;
        state ^= state << 17;
        return Math.unsignedMultiplyHigh(state, bound);
    }

    public int index(int size) {
        return (int) below(size);
    }
}
