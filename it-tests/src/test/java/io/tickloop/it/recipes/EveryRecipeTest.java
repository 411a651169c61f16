package io.tickloop.it.recipes;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Fails when the page gets a sample that no test runs. */
class EveryRecipeTest {
    @Test
    void hasATest() {
        Set<Sample.Place> tested = ReflectionSupport.streamAllClassesInPackage(
                        getClass().getPackageName(), RecipeTest.class::isAssignableFrom, name -> true)
                .flatMap(type ->
                        AnnotationSupport.findAnnotatedMethods(type, Recipe.class, HierarchyTraversalMode.TOP_DOWN)
                                .stream())
                .map(method -> Sample.Place.of(method.getAnnotation(Recipe.class)))
                .collect(toSet());
        assertEquals(Sample.ALL.keySet(), tested);
    }
}
