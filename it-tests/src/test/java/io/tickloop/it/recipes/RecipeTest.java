package io.tickloop.it.recipes;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.tickloop.EventBase;
import io.tickloop.it.support.OnEveryBackend;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** Gives each test the sample that its {@link Recipe} names. */
abstract class RecipeTest extends OnEveryBackend {
    Sample sample;

    @BeforeEach
    final void findSample(TestInfo test) {
        var place = Sample.Place.of(test.getTestMethod().orElseThrow().getAnnotation(Recipe.class));
        sample = Sample.ALL.get(place);
        assertNotNull(sample, () -> "The page has no sample at " + place);
    }

    static void runFor(EventBase base, Duration time) {
        base.exitAfter(time);
        base.run();
    }

    static Duration seconds(long count) {
        return Duration.ofSeconds(count);
    }
}
