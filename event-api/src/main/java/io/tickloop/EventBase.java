package io.tickloop;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.nio.channels.SelectableChannel;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * An event loop: one thread runs the callbacks of timers, channels and signals, and any thread may add to it.
 *
 * <pre>{@code
 * try (EventBase base = EventBase.create()) {
 *     base.schedule(Duration.ofSeconds(1), () -> System.out.println("a second later"));
 *     base.run();
 * }
 * }</pre>
 *
 * <p>Each turn of the loop takes in what other threads submitted, waits until the earliest deadline, activates ready
 * channels and then due timers, and runs one <em>batch</em>: the most urgent priority that has work, first in, first
 * out. Beside a flood of one kind of work (ready channels, timeouts or tasks), the other kinds of that priority and all
 * more urgent work wait about a millisecond.
 *
 * <p>Every method but {@link #timeUntilNextDeadline} works from any thread, before, during and between runs. One
 * thread's calls apply in its order. On a closed base, the methods that take a task throw
 * {@link java.util.concurrent.RejectedExecutionException}, and those that create events, add a close hook or run the
 * loop throw {@link IllegalStateException}.
 */
public interface EventBase extends Executor, AutoCloseable {
    /** {@return a base with the default settings, the best backend and the best timer queue} */
    static EventBase create() {
        return builder().build();
    }

    /**
     * {@return a builder with the default settings}
     *
     * @throws IllegalStateException if {@code event-core} is missing
     */
    static Builder builder() {
        return Core.newBuilder();
    }

    /**
     * Finds the base behind an executor, for its {@link #statistics} or to add events of your own.
     *
     * @param executor one from {@link Builder#buildScheduledExecutor()} or {@link #asScheduledExecutor()}
     * @return the base that runs its tasks
     * @throws IllegalArgumentException if it is any other executor, or a wrapper around one of ours
     */
    static EventBase of(ScheduledExecutorService executor) {
        if (executor instanceof Supplier<?> ours && ours.get() instanceof EventBase base) {
            return base;
        }
        throw new IllegalArgumentException("A " + executor.getClass().getName()
                + " has no base: pass what buildScheduledExecutor() or asScheduledExecutor() returned");
    }

    /**
     * Creates a timer. Like every new event, it does nothing until it is added.
     *
     * @param callback what it runs
     * @return a one-shot timer
     */
    Event newTimer(Callback<? super Event> callback);

    /**
     * Creates an event that watches a channel.
     *
     * @param channel an open, non-blocking channel
     * @param interest what to wait for. A socket that is still connecting needs {@link Interest#WRITE}.
     * @param callback what it runs
     * @return a one-shot, level-triggered event
     * @throws IllegalArgumentException if the channel is closed or blocking, or can never be ready for that
     * @throws UnsupportedOperationException if the backend is for timers alone
     */
    IoEvent newIo(SelectableChannel channel, Interest interest, Callback<? super IoEvent> callback);

    /**
     * Creates an event that watches a descriptor, such as standard input, an eventfd or one from a C library. A regular
     * file and {@code /dev/null} are always ready, as in poll(2).
     *
     * @param descriptor an open descriptor, which stays the caller's to close once its events are cancelled
     * @param interest what to wait for
     * @param callback what it runs
     * @return a one-shot, level-triggered event
     * @throws UnsupportedOperationException if the backend lacks {@link Feature#RAW_DESCRIPTORS}
     */
    IoEvent newIo(int descriptor, Interest interest, Callback<? super IoEvent> callback);

    /**
     * Creates an event that watches a signal. While any such event of any base is added, all of them are told and the
     * earlier handler is not; it returns when the last one goes. A handler that other code installs later, through
     * {@code sun.misc.Signal}, takes the signal over and stays when the last event goes. The event is then told only if
     * that handler calls the one that it replaced, or puts it back.
     *
     * <p>If other code puts Tickloop's handler back when no event is left, it acts as the handler that it had replaced.
     * Where that is the system's default, it sends the signal again through {@code /bin/sh}. If code installed a
     * handler before this event and later restores the one that it had replaced, that removes Tickloop's too: cancel
     * the event and add it again.
     *
     * <p>{@code INT} and {@code TERM} exist on every system; Windows has no {@code HUP} or {@code USR1}. If the process
     * was started with {@code HUP}, {@code INT} or {@code TERM} ignored, as by {@code nohup}, the JVM leaves that
     * signal ignored.
     *
     * @param name such as {@code TERM} or {@code SIGINT}, in any letter case
     * @param callback what it runs, on the loop's thread like any other
     * @return a persistent event
     * @throws IllegalArgumentException if the signal is unknown, cannot be caught, or is one that the JVM needs. That
     *     includes {@code CHLD}: use {@link Process#onExit()}.
     */
    Watcher newSignal(String name, Callback<? super Watcher> callback);

    /**
     * Creates a timer for a time on the wall clock. It follows a change of the system time within a second.
     *
     * @param time when it fires; one in the past means the next turn
     * @param callback what it runs, with {@link Ready#isTimeout}
     * @return a one-shot event, to start with {@link Watcher#add()}
     */
    Watcher newWallTimer(Instant time, Callback<? super Watcher> callback);

    /**
     * Creates a timer that fires whenever the wall clock shows the epoch plus the offset plus a whole number of
     * intervals: one hour and no offset is every hour on the hour, in UTC. It follows a change of the system time
     * within a second. Ticks that the clock jumps over fire as one.
     *
     * @param interval the time between ticks, which must be positive
     * @param offset the shift of the ticks from the epoch
     * @param callback what it runs, with {@link Ready#isTimeout}
     * @return a persistent event, to start with {@link Watcher#add()}
     */
    Watcher newWallTimer(Duration interval, Duration offset, Callback<? super Watcher> callback);

    /**
     * Creates a timer that fires at each time that a schedule gives. It follows a change of the system time within a
     * second, and times that the clock jumps over fire as one. When the schedule ends, so does the event.
     *
     * <p>If the schedule throws, or gives a time that is not later than it was asked for, the {@link ErrorHandler} is
     * told, and the event ends after the run that is due. If that happens for the first time that it is asked for,
     * {@code add()} throws instead.
     *
     * @param schedule such as {@link WallSchedule#daily}
     * @param callback what it runs, with {@link Ready#isTimeout}
     * @return a persistent event, to start with {@link Watcher#add()}
     */
    Watcher newWallTimer(WallSchedule schedule, Callback<? super Watcher> callback);

    /**
     * Creates a hook that runs in each turn just before the wait, which takes account of what the hook adds. Hooks run
     * in order of add, whatever their priority, and do not count as callbacks for {@link #runOnce}.
     *
     * @param callback what it runs
     * @return a persistent event, which keeps {@link #run} going unless it is made a {@linkplain Event#daemon daemon}
     */
    Watcher newPrepare(Callback<? super Watcher> callback);

    /**
     * Creates a hook that runs in each turn after the wait and before the batch. Otherwise it is like {@link
     * #newPrepare}.
     *
     * @param callback what it runs
     * @return a persistent event
     */
    Watcher newCheck(Callback<? super Watcher> callback);

    /**
     * Creates an event that runs in each turn in which nothing else of its priority or a more urgent one does. The loop
     * does not sleep while one is added.
     *
     * @param callback what it runs
     * @return a persistent event
     */
    Watcher newIdle(Callback<? super Watcher> callback);

    /**
     * Declares a duration that many events will share.
     *
     * @param duration the delay
     * @return a timeout for {@link Event#add(CommonTimeout)} on this base
     */
    CommonTimeout commonTimeout(Duration duration);

    /**
     * Creates and adds a one-shot timer.
     *
     * @param delay as for {@link Event#add(Duration)}
     * @param task what it runs
     * @return the timer, to cancel or add again
     */
    Event schedule(Duration delay, Runnable task);

    /**
     * Does what {@link #schedule(Duration, Runnable)} does, with no object for the delay.
     *
     * @param delay the delay
     * @param unit its unit
     * @param task what it runs
     * @return the timer, to cancel or add again
     */
    Event schedule(long delay, TimeUnit unit, Runnable task);

    /**
     * Runs a task on the loop's thread, at the default priority. A task that is accepted runs, at the latest when the
     * base closes.
     *
     * @param task the task
     * @throws java.util.concurrent.RejectedExecutionException if the base is closed or past its {@linkplain
     *     Builder#submissionLimit limit}
     */
    @Override
    void execute(Runnable task);

    /**
     * Does what {@link #execute} does, whatever the {@linkplain Builder#submissionLimit submission limit}. It is for
     * work that must not be lost and that the caller bounds itself, such as one task for each open connection.
     *
     * @param task the task
     * @throws java.util.concurrent.RejectedExecutionException if the base is closed
     */
    void executeUnlimited(Runnable task);

    /**
     * Keeps {@link #run} going until something outside the loop is done, such as {@link Process#onExit}, and brings its
     * result to the loop. Cancelling the future ends that, and leaves the stage alone.
     *
     * @param <T> the type of the result
     * @param stage what to wait for
     * @return a future that completes as the stage does, on the loop's thread, whatever the submission limit is by
     *     then. If the base closes first, it fails with a {@link java.util.concurrent.RejectedExecutionException}.
     * @throws java.util.concurrent.RejectedExecutionException as {@link #execute} does
     */
    <T> CompletableFuture<T> keepRunningUntil(CompletionStage<T> stage);

    /**
     * Runs blocking work on another executor, and waits for it as {@link #keepRunningUntil} does. Cancelling the future
     * also skips the work if it has not begun.
     *
     * @param <T> the type of the result
     * @param executor where the work runs
     * @param work the work
     * @return a future that completes on the loop's thread, or fails if the base closes first
     * @throws java.util.concurrent.RejectedExecutionException if the base or the executor refuses it now
     */
    <T> CompletableFuture<T> offload(Executor executor, Callable<T> work);

    /**
     * Gives a future a deadline. Unless it completes first, which cancels the timer, it fails on the loop's thread with
     * a {@link java.util.concurrent.TimeoutException}. If the base closes before either, it fails with a {@link
     * java.util.concurrent.RejectedExecutionException}. Until then it keeps {@link #run} going.
     *
     * @param <T> the type of the result
     * @param future the future; one that is complete already is left alone
     * @param timeout as the delay of {@link Event#add(Duration)}
     * @return the same future
     * @throws java.util.concurrent.RejectedExecutionException as {@link #execute} does; the future is then unchanged
     */
    <T> CompletableFuture<T> withTimeout(CompletableFuture<T> future, Duration timeout);

    /**
     * Makes a future that the loop's thread completes after a delay, and keeps {@link #run} going until then.
     * Cancelling it cancels the timer. As with any {@link CompletableFuture}, a stage may also run on the thread that
     * adds it, or on one that waits in {@code join} or {@code get}. To be sure of the loop, pass this base to an {@code
     * Async} method. On the loop's thread, a wait for it throws {@link IllegalStateException}.
     *
     * @param delay as for {@link Event#add(Duration)}
     * @return the future, which fails with a {@link java.util.concurrent.RejectedExecutionException} if the base closes
     *     first
     * @throws java.util.concurrent.RejectedExecutionException as {@link #execute} does
     */
    CompletableFuture<Void> delay(Duration delay);

    /**
     * Has a task run once when the base closes, also after a failure. It runs on the closing thread, after the accepted
     * tasks, and before those of earlier calls. What it throws goes to the {@link ErrorHandler}.
     *
     * @param task the task, which cannot give the base any more work
     * @return a handle that withdraws it
     * @throws IllegalStateException if the base is closed
     */
    CloseHook onClose(Runnable task);

    /**
     * Runs the loop on this thread until nothing is pending or it is stopped. What is left stays pending for the next
     * run.
     *
     * @return why it returned
     * @throws IllegalStateException if the loop is running already, on this thread or another
     */
    RunResult run();

    /**
     * Runs the loop like {@link #run}, but also while nothing is pending.
     *
     * @return why it returned
     */
    RunResult runUntilStopped();

    /**
     * Runs the loop like {@link #run}, but only until a callback has run and nothing more waits to run, or as many have
     * run as fit a batch.
     *
     * @return why it returned
     */
    RunResult runOnce();

    /**
     * Runs the loop like {@link #runOnce}, but never waits.
     *
     * @return why it returned
     */
    RunResult runNonBlocking();

    /**
     * Runs the loop until stopped on a {@linkplain Builder#threadFactory new thread}, and ignores interrupts. The base
     * closes when that loop ends.
     *
     * @return this base
     * @throws IllegalStateException if the loop is running already
     */
    EventBase start();

    /**
     * Runs the loop inside another one, such as Swing's. It is like {@link #start}, but the new thread only waits, and
     * each batch runs as a task of the host. So all callbacks are on the host's thread, and an idle base costs the host
     * nothing. The host has one such task at a time, which takes about a millisecond in a flood.
     *
     * <p>No call on the host's thread waits for the host, in a callback or between them: {@link #close} does its work
     * there, and a wait for one of this base's futures, or a later stage of it, throws {@link IllegalStateException}.
     * That thread is the one that ran the latest batch. Before the first, or if that thread has ended, such a call
     * gives the host two seconds to run one, and then counts as being on its thread.
     *
     * @param host such as {@code SwingUtilities::invokeLater}. If it refuses a task, or is an {@link
     *     java.util.concurrent.ExecutorService} that terminates without running one, the base closes as failed, on its
     *     own thread.
     * @return this base
     * @throws IllegalStateException if the loop is running already
     */
    EventBase startOn(Executor host);

    /**
     * Stops the run after the current batch and the tasks submitted so far, which not even a break cuts short. If no
     * loop runs, the next run makes one turn without waiting.
     */
    void exit();

    /**
     * Calls {@link #exit} from an ordinary timer, which keeps {@link #run} going until then.
     *
     * @param delay as for {@link Event#add(Duration)}
     * @return the timer
     */
    Event exitAfter(Duration delay);

    /** Stops the run after the current callback. If no loop runs, the next run returns at once. */
    void breakLoop();

    /**
     * Tells the time by the base's {@linkplain Builder#clock clock}. In a callback it is the time of the loop's last
     * look at its channels and timers, which it takes before each batch and after each millisecond of a long one.
     * Everywhere else the clock is read.
     *
     * @return nanoseconds on the clock's scale, with its backward steps taken out
     */
    long now();

    /**
     * Tells another loop, which drives this one with {@link #runNonBlocking}, how long it may sleep. The answer may be
     * early, as after a timer was pushed out, but is never late. It cannot foresee channels, signals or other threads.
     *
     * @return the time until the next deadline, zero if there is work now, or nothing if there is no deadline
     * @throws IllegalStateException if the loop is running on another thread
     */
    Optional<Duration> timeUntilNextDeadline();

    /** {@return whether the caller is the thread that is running this loop} */
    boolean isLoopThread();

    /**
     * Creates an executor whose tasks run on this base. It is a view: it starts no loop, and its shutdown ends only its
     * own tasks. Closing the base shuts it down, and cancels the futures that are not yet due. On the loop's thread, a
     * wait for a task that has not finished throws {@link IllegalStateException}, since it would never end.
     *
     * @return a new view
     * @see Builder#buildScheduledExecutor()
     */
    ScheduledExecutorService asScheduledExecutor();

    /**
     * Creates a view like {@link #asScheduledExecutor()}, whose loop only keeps the time. Its tasks run on the workers,
     * so they may block, and may wait for each other. Runs of a periodic task never overlap. A task that waits in the
     * workers' queue can still be cancelled, and {@code shutdownNow} returns it.
     *
     * <p>If the workers refuse a task without a delay, its caller gets their exception. For a delayed task, the future
     * fails with it and the {@link ErrorHandler} is told. A periodic task only misses that run, unless the workers
     * have been shut down: then its future fails. After a first report, refusals are reported as a count each minute.
     *
     * @param workers a pool, or a virtual thread for each task. It must run each task on another thread or throw, and
     *     must not block in {@code execute}. A task that it hands back on the loop's thread counts as refused. It stays
     *     the caller's, and is never shut down.
     * @return a new view
     * @see Builder#buildScheduledExecutor(Executor)
     */
    ScheduledExecutorService asScheduledExecutor(Executor workers);

    /** {@return the {@linkplain Builder#name name} that it was given, or else one such as {@code tickloop-1}} */
    String name();

    /** {@return the name of the backend, such as {@code epoll}} */
    String backendName();

    /** {@return one line on why that backend was chosen, and why any better one was not} */
    String backendReason();

    /** {@return what the backend can do beyond level-triggered channels} */
    Set<Feature> features();

    /** {@return a snapshot of the base's counters, taken without waiting for the loop} */
    Statistics statistics();

    /**
     * Lists what is pending, and so why {@link #run} does not return. If a running loop gets no further for a
     * second, it also shows where that loop is stuck.
     *
     * @return text for people, in no fixed format
     */
    String dump();

    /** {@return whether {@link #close} was called, or the base closed by itself} */
    boolean isClosed();

    /**
     * Refuses new work, runs the tasks already accepted and then the {@linkplain #onClose close hooks}, cancels all
     * events and frees the base's own descriptors and memory. Watched channels stay open. If no loop runs, the caller
     * does all that. Otherwise the loop does it after its current callback, and the caller waits, unless it is itself a
     * callback of this base or another. A second call only waits likewise. Nobody waits for a loop whose callback is
     * inside {@link System#exit}, so a shutdown hook may call this. If it throws {@link OutOfMemoryError}, it can
     * be repeated.
     */
    @Override
    void close();

    /**
     * Closes the base once nothing is pending but daemon events, or when the grace has passed. From now on it refuses
     * whatever the {@linkplain Builder#submissionLimit submission limit} could refuse, so callbacks can still add work,
     * and other threads can still cancel. It takes a loop that runs, now or later. Persistent events, periodic tasks
     * and listeners stay pending until you end them.
     *
     * @param grace how long the loop may go on; of several calls, the one that ends first counts
     * @return a future that completes after the close, and is true if nothing but daemon events was dropped
     * @throws IllegalArgumentException if the grace is negative
     */
    CompletableFuture<Boolean> closeWhenIdle(Duration grace);

    /** Settings for bases. It is not thread-safe, and may build any number of them. Names ignore case and spaces. */
    interface Builder {
        /**
         * Asks for one backend, with no fallback. The default is the system property {@code tickloop.backend} or,
         * without that, the highest rank that opens.
         *
         * @param name such as {@code epoll}, {@code nio} or {@code poll}
         * @return this builder
         */
        Builder backend(String name);

        /**
         * Asks for a backend that need not be registered as a service.
         *
         * @param provider its provider
         * @return this builder
         */
        Builder backend(BackendProvider provider);

        /**
         * Limits the choice to backends with these features, on top of any required before.
         *
         * @param features what the program needs
         * @return this builder
         */
        Builder require(Feature... features);

        /**
         * Puts something around whichever backend is chosen, as virtual time does. A later wrapper goes outside.
         *
         * @param wrapper takes the open backend, and returns one that passes calls on to it
         * @return this builder
         */
        Builder wrapBackend(UnaryOperator<Backend> wrapper);

        /**
         * Asks for one timer queue, with no fallback. The default is the system property {@code tickloop.timerQueue}
         * or, without that, the highest rank. Either way {@code timer-common} goes around it, if present.
         *
         * @param name such as {@code heap} or {@code wheel}
         * @return this builder
         */
        Builder timerQueue(String name);

        /**
         * Uses exactly this timer queue, with nothing around it.
         *
         * @param queues gives an empty queue for each priority that a base uses: the default one when it is built, and
         *     any other when the first event is given it
         * @return this builder
         */
        Builder timerQueue(Supplier<? extends TimerQueue<TimerNode>> queues);

        /**
         * Sets the number of priorities.
         *
         * @param count from 1, the default, to 256
         * @return this builder
         */
        Builder priorities(int count);

        /**
         * Bounds a batch, after which the loop looks at channels and timers again.
         *
         * @param callbacks at least 1; the default is 1,024
         * @return this builder
         */
        Builder batchLimit(int callbacks);

        /**
         * Also ends a batch once it has run this long, at the cost of a clock read for each callback.
         *
         * @param budget a positive time; by default there is none
         * @return this builder
         */
        Builder batchBudget(Duration budget);

        /**
         * Limits what other threads have submitted and the loop has not got to. Past the limit, which each thread may
         * overshoot by one, their adds, activations and tasks are refused. Cancels never are, nor are calls before the
         * first run, nor those of the thread that drives the loop, also between its runs. Timers that have been
         * cancelled do not count.
         *
         * @param submissions at least 1; the default is one for each 512 bytes of the maximum heap, up to
         *     2<sup>23</sup>
         * @return this builder
         */
        Builder submissionLimit(int submissions);

        /**
         * Replaces the clock. The loop may read it under its own lock, so it must not wait for a thread that calls the
         * base.
         *
         * @param clock by default {@link System#nanoTime}
         * @return this builder
         */
        Builder clock(MonotonicClock clock);

        /**
         * Replaces the clock of wall-clock timers, which must not wait for a thread that calls the base either.
         *
         * @param clock by default {@link Clock#systemUTC}
         * @return this builder
         */
        Builder wallClock(Clock clock);

        /**
         * Dates the delays that callbacks add from {@link EventBase#now}, as libevent does. That saves a clock read for
         * each add, and makes the timer early by as long as callbacks have run since that time.
         *
         * @return this builder
         */
        Builder cachedTime();

        /**
         * Lets timers be late, so that the loop wakes at most once in that time for them. They are still never early,
         * and still fire in order. It saves wake-ups when thousands come due each second.
         *
         * @param lateness how late a timer may be; the default is zero
         * @return this builder
         */
        Builder tolerance(Duration lateness);

        /**
         * Sets what makes the threads of {@link EventBase#start}, {@link #buildScheduledExecutor()} and {@link
         * #buildGroup}. By default a thread has the base's name, is no daemon, and inherits the context class loader of
         * its maker but no thread-locals.
         *
         * @param factory gives a thread that has not been started, which keeps the name that it is given there
         * @return this builder
         */
        Builder threadFactory(ThreadFactory factory);

        /**
         * Replaces the error handler.
         *
         * @param handler told of what callbacks throw
         * @return this builder
         */
        Builder errorHandler(ErrorHandler handler);

        /**
         * Names the base, for the thread of {@link EventBase#start}, logs and recordings.
         *
         * @param name by default {@code tickloop-} and a number
         * @return this builder
         */
        Builder name(String name);

        /**
         * Logs the loop thread's stack when a callback blocks it.
         *
         * @param threshold how long one callback may run
         * @return this builder
         */
        Builder detectStalls(Duration threshold);

        /**
         * Watches the loop from a daemon thread, and reports each callback that blocks it, once and while it still
         * does.
         *
         * @param threshold how long one callback may run
         * @param listener told on the watching thread
         * @return this builder
         */
        Builder detectStalls(Duration threshold, Consumer<? super Stall> listener);

        /** {@return every backend that was found, best first, whatever this builder asks for} */
        List<BackendInfo> backends();

        /**
         * Opens a base.
         *
         * @return a base whose loop is not yet running
         * @throws IllegalStateException if no backend or timer queue fits, with the reason for each
         */
        EventBase build();

        /**
         * Opens a base that an executor owns. It starts with the first task, or with {@link EventBase#of}, and closes
         * when the executor terminates.
         *
         * @return the executor, otherwise as from {@link EventBase#asScheduledExecutor()}
         */
        ScheduledExecutorService buildScheduledExecutor();

        /**
         * Does what {@link #buildScheduledExecutor()} does, for tasks that may block. It takes the place of a {@code
         * ScheduledThreadPoolExecutor} with several threads.
         *
         * @param workers where the tasks run, which the executor never shuts down
         * @return the executor, otherwise as from {@link EventBase#asScheduledExecutor(Executor)}
         */
        ScheduledExecutorService buildScheduledExecutor(Executor workers);

        /**
         * Opens and starts several bases, named after this builder's name and their index.
         *
         * @param size how many, at least 1
         * @return the group
         */
        EventBaseGroup buildGroup(int size);
    }
}
