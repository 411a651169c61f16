package io.tickloop;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A callback and when to run it. A plain event is a timer; a {@link Watcher} also waits for something else.
 *
 * <p>An event is <em>pending</em> while it is added or waits to run. It can be added any number of times, and needs no
 * closing. Each add of a one-shot ends in exactly one way: its callback runs, a {@link #cancel} returns true, a later
 * add returns true, or the base drops it, at close or with a reported error.
 *
 * <p>Every method works from any thread, and only {@link #cancelAndWait} waits for a callback. What precedes an add or
 * an activation happens-before the callback. Those calls throw {@link IllegalStateException} if the base is closed, and
 * {@link java.util.concurrent.RejectedExecutionException} past its {@linkplain EventBase.Builder#submissionLimit
 * limit}. The options ({@link #persistent}, {@link #priority}, {@link #missedTicks}, {@link #daemon}) throw {@link
 * IllegalStateException} while the event is pending. A call that throws changes nothing, even if it throws
 * {@link OutOfMemoryError} or {@link StackOverflowError}.
 */
public interface Event {
    /**
     * Arms the event, replacing the deadline and period of any earlier add. That withdraws a timeout which waits to
     * run, but not readiness or an activation. The event never times out early, and equal deadlines fire in order of
     * add.
     *
     * @param delay counted from this call, and also the period if the event is persistent. Zero or less means the next
     *     turn. A deadline more than 17 years after the base was created never comes.
     * @return whether the event was pending
     * @throws IllegalArgumentException if the event is persistent and the delay is not positive
     */
    boolean add(Duration delay);

    /**
     * Does what {@link #add(Duration)} does, with no object for the delay.
     *
     * @param delay the delay
     * @param unit its unit
     * @return whether the event was pending
     */
    boolean add(long delay, TimeUnit unit);

    /**
     * Does what {@link #add(Duration)} does, at constant cost.
     *
     * @param timeout the delay, from this event's base
     * @return whether the event was pending
     */
    boolean add(CommonTimeout timeout);

    /**
     * Arms a persistent event whose first delay is not its period.
     *
     * @param first the delay of the first tick
     * @param period the time between ticks, which must be positive
     * @return whether the event was pending
     * @throws IllegalStateException if the event is not persistent
     */
    boolean add(Duration first, Duration period);

    /**
     * Arms the event for one deadline, without reading the clock.
     *
     * @param deadline a time on the scale of {@link EventBase#now}
     * @return whether the event was pending
     * @throws IllegalStateException if the event is a persistent timer, which needs a period
     */
    boolean addAt(long deadline);

    /**
     * Arms a persistent event for a first deadline and a period, without reading the clock.
     *
     * @param deadline the first tick, on the scale of {@link EventBase#now}
     * @param period the time between ticks, which must be positive
     * @return whether the event was pending
     * @throws IllegalStateException if the event is not persistent
     */
    boolean addAt(long deadline, Duration period);

    /**
     * Ends the add and withdraws a run that is waiting. A run that the loop has already begun goes on. It is never
     * refused.
     *
     * @return whether the event was pending
     */
    boolean cancel();

    /**
     * Cancels, and waits until the callback is not running. An add that the callback makes meanwhile is cancelled too.
     * On the loop's own thread it does not wait.
     *
     * @return whether it cancelled something that was pending
     * @throws InterruptedException if the thread is interrupted while it waits. The event is cancelled all the same.
     */
    boolean cancelAndWait() throws InterruptedException;

    /**
     * Makes the callback run with {@link Ready#isManual}. An event that already waits to run keeps its place. One that
     * is not added runs once and arms nothing.
     */
    void activate();

    /** {@return whether the event is added or waits to run} A one-shot is not pending in its own callback. */
    boolean isPending();

    /**
     * Tells how far away the deadline is. To pause a timer, read this and cancel it; to resume, add that much.
     *
     * @return the time left, which is zero if the deadline has passed or the event is not added, and {@link
     *     Long#MAX_VALUE} nanoseconds if it is added and will never time out
     */
    Duration remaining();

    /**
     * Makes the event stay added after its callback. If it has a period, it is re-armed just before each callback:
     * after a timeout for the previous deadline plus the period, otherwise for one period from now.
     *
     * @return this event
     */
    Event persistent();

    /**
     * Sets the priority. While events of a more urgent one wait to run, this one does not.
     *
     * @param priority from 0, the most urgent, to below the base's {@linkplain EventBase.Builder#priorities count}. The
     *     default is half the count.
     * @return this event
     */
    Event priority(int priority);

    /**
     * Sets what a persistent event does about ticks that the loop was too late for.
     *
     * @param policy the policy, by default {@link MissedTicks#SKIP}
     * @return this event
     */
    Event missedTicks(MissedTicks policy);

    /**
     * Makes the event one that does not keep {@link EventBase#run} going.
     *
     * @return this event
     */
    Event daemon();

    /**
     * Names the event for logs, dumps and recordings. It may be called at any time.
     *
     * @param name any text
     * @return this event
     */
    Event named(String name);

    /** {@return the name, if it was given one} */
    Optional<String> name();

    /** {@return the base that runs this event} */
    EventBase base();
}
