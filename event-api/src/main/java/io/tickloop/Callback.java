package io.tickloop;

/**
 * What an event runs, on the loop's thread. Nothing else on that loop runs meanwhile, so it should not block.
 *
 * @param <E> the kind of event
 */
@FunctionalInterface
public interface Callback<E extends Event> {
    /**
     * Handles the event.
     *
     * @param event the event, to add again or cancel
     * @param ready why it runs
     * @throws Exception anything, which goes to the base's {@link ErrorHandler}
     */
    void run(E event, Ready ready) throws Exception;
}
