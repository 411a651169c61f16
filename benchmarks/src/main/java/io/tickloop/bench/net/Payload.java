package io.tickloop.bench.net;

import java.util.Random;

/** A stream of random blocks for bulk transfers. Neighbours differ, so a block that is repeated or swapped shows. */
final class Payload {
    static final int BLOCK_BYTES = 100_000;

    private static final byte[][] BLOCKS = {randomBlock(1), randomBlock(2), randomBlock(3)};

    private Payload() {}

    static byte[] block(int index) {
        return BLOCKS[index % BLOCKS.length];
    }

    private static byte[] randomBlock(long seed) {
        byte[] block = new byte[BLOCK_BYTES];
        new Random(seed).nextBytes(block);
        return block;
    }
}
