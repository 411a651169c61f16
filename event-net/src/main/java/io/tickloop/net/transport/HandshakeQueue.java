package io.tickloop.net.transport;

import static java.util.Comparator.comparingLong;

import io.tickloop.EventBase;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Decides in which order the tasks of TLS handshakes run on an executor. It is thread-safe.
 *
 * <p>Handshakes that are under way go first, since work has been spent on them. New ones go in their order of arrival,
 * until the oldest is overdue. Then the newest go first: under overload, a fair queue would start each handshake just
 * before its timeout, and none would finish.
 *
 * <p>So the executor is not given the tasks, but <em>turns</em>, each of which runs the task that is best by then.
 */
public final class HandshakeQueue {
    static final HandshakeQueue SHARED = new HandshakeQueue(new HandshakePool());

    private final Executor executor;

    // Guarded by the monitor.
    private final NavigableSet<Ticket> continuing = new TreeSet<>(comparingLong(ticket -> ticket.number));
    private final NavigableSet<Ticket> beginning = new TreeSet<>(comparingLong(ticket -> ticket.number));
    private long tickets;

    /** A task that is withdrawn leaves its turn to a later one, so that turns do not pile up in the executor. */
    private long turnsGiven;

    /** The turns up to this one are not counted on, since an executor may drop some without a word. */
    private long lastTurnOver;

    /** From when on a new task gets a turn in any case, since those that seem to be left may have been dropped. */
    private long turnsTrustedUntil;

    /** The place of one task. */
    final class Ticket implements Executor {
        private final NavigableSet<Ticket> line;
        private final EventBase base;
        private final long overdueAt;
        private final long number;
        private Runnable task = () -> {};

        private Ticket(NavigableSet<Ticket> line, EventBase base, long patienceNanos, long number) {
            this.line = line;
            this.base = base;
            this.overdueAt = base.now() + patienceNanos;
            this.number = number;
        }

        @Override
        public void execute(Runnable command) {
            long turn;
            synchronized (HandshakeQueue.this) {
                task = command;
                line.add(this);
                if (!lacksTurn() && base.now() - turnsTrustedUntil < 0) {
                    return;
                }
                turn = ++turnsGiven;
                turnsTrustedUntil = overdueAt;
            }
            try {
                executor.execute(() -> takeTurn(turn));
            } catch (RuntimeException | Error refusal) {
                if (withdraw()) {
                    endTurn(turn);
                } else {
                    takeTurn(turn); // This task has run in another's turn, so that other has none left.
                }
                throw refusal;
            }
        }

        /** Takes the task out if it still waits, and returns whether it did. */
        boolean withdraw() {
            synchronized (HandshakeQueue.this) {
                return line.remove(this);
            }
        }
    }

    public HandshakeQueue(Executor executor) {
        this.executor = executor;
    }

    /** Returns an executor for one task, which is overdue after so long on the base's clock. */
    synchronized Ticket ticket(boolean firstOfHandshake, EventBase base, long patienceNanos) {
        return new Ticket(firstOfHandshake ? beginning : continuing, base, patienceNanos, tickets++);
    }

    private boolean lacksTurn() {
        return turnsGiven - lastTurnOver < continuing.size() + beginning.size();
    }

    private synchronized void endTurn(long turn) {
        lastTurnOver = Math.max(lastTurnOver, turn);
    }

    private void takeTurn(long turn) {
        Ticket best;
        synchronized (this) {
            endTurn(turn);
            best = takeBest();
        }
        if (best != null) {
            best.task.run();
        }
    }

    private @Nullable Ticket takeBest() {
        if (!continuing.isEmpty() || beginning.isEmpty()) {
            return continuing.pollFirst();
        }
        Ticket oldest = beginning.first();
        return oldest.base.now() - oldest.overdueAt >= 0 ? beginning.pollLast() : beginning.pollFirst();
    }
}
