package io.tickloop.it.recipes;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;

/** Marks a test that runs one sample of docs/recipes.md. */
@Test
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface Recipe {
    /** The heading of its section. */
    String value();

    /** Its place among the samples of that section, from 1. */
    int sample() default 1;
}
