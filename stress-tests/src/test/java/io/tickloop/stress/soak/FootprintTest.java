package io.tickloop.stress.soak;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FootprintTest {
    private static final long MEBIBYTE = 1 << 20;

    @Test
    void steadyGrowthOfAnyFigureIsALeak() {
        assertLeak("heap", round -> new Footprint(round * MEBIBYTE, 0, 0));
        assertLeak("native memory", round -> new Footprint(0, round * 4L * MEBIBYTE, 0));
        assertLeak("descriptors", round -> new Footprint(0, 0, round));
    }

    @Test
    void aSpikeInTheLastSampleIsNot() {
        var spike = new Footprint(100 * MEBIBYTE, 100 * MEBIBYTE, 100);

        assertDoesNotThrow(() -> Footprint.checkFlat(samples(round -> round == 9 ? spike : new Footprint(0, 0, 0))));
    }

    private static void assertLeak(String figure, IntFunction<Footprint> byRound) {
        AssertionError leak = assertThrows(AssertionError.class, () -> Footprint.checkFlat(samples(byRound)));
        assertTrue(leak.getMessage().endsWith(figure), leak.getMessage());
    }

    private static List<Footprint> samples(IntFunction<Footprint> byRound) {
        return IntStream.range(0, 10).mapToObj(byRound).toList();
    }
}
