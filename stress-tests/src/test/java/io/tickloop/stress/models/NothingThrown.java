package io.tickloop.stress.models;

import java.util.List;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.execution.ResultWithClock;
import org.jetbrains.kotlinx.lincheck.util.ExceptionResult;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

/** Fails an interleaving in which an operation has thrown. Lincheck would take that for a result like any other. */
public final class NothingThrown implements Verifier {
    /** Lincheck passes the model's class. */
    @SuppressWarnings("UnusedVariable")
    public NothingThrown(Class<?> model) {}

    @Override
    public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
        return Stream.concat(
                        results.getInitResults().stream(),
                        results.getParallelResultsWithClock().stream()
                                .flatMap(List::stream)
                                .map(ResultWithClock::getResult))
                .noneMatch(ExceptionResult.class::isInstance);
    }
}
