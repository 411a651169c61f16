package io.tickloop.net.kernel;

import static java.util.stream.Collectors.toSet;

import io.tickloop.EventBase;
import io.tickloop.net.kernel.SocketTable.Ends;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects questions about sockets, and answers all that are open with one reading of the {@link SocketTable}. An
 * answer always comes from a reading that began after its question. It is thread-safe.
 */
public abstract sealed class TableReader permits BackgroundReader, VirtualTimeReader {
    private final SocketTable table;

    /** Guarded by the monitor. */
    private final Set<Question> open = new LinkedHashSet<>();

    /** What the kernel holds for one socket. */
    public static final class Question {
        private final Ends socket;
        private final Runnable whenAnswered;
        private volatile @Nullable SendQueue answer;
        private volatile boolean answered;
        private boolean missed;

        private Question(Ends socket, Runnable whenAnswered) {
            this.socket = socket;
            this.whenAnswered = whenAnswered;
        }

        public boolean isAnswered() {
            return answered;
        }

        /** Null if two readings have not shown the socket. */
        public @Nullable SendQueue answer() {
            return answer;
        }
    }

    TableReader(SocketTable table) {
        this.table = table;
    }

    /** Returns the reader of the system's table that suits a base's clock. */
    public static TableReader of(EventBase base) {
        return VirtualTimeReader.standsStill(base)
                ? new VirtualTimeReader(ProcNetTcp.SYSTEM, base)
                : BackgroundReader.SHARED;
    }

    /** Does the same for another table. */
    public static TableReader of(EventBase base, SocketTable table) {
        return VirtualTimeReader.standsStill(base) ? new VirtualTimeReader(table, base) : new BackgroundReader(table);
    }

    /**
     * Asks about a socket.
     *
     * @param patience how long the question may wait for others to share its reading
     * @param whenAnswered runs on any thread, and again if it throws
     */
    public final synchronized Question ask(Ends socket, Duration patience, Runnable whenAnswered) {
        var question = new Question(socket, whenAnswered);
        planReading(patience);
        open.add(question);
        return question;
    }

    /** Sees to it that {@link #answer} is called until no question is open. The caller holds the monitor. */
    abstract void planReading(Duration patience);

    final synchronized boolean hasQuestions() {
        return !open.isEmpty();
    }

    Map<Ends, SendQueue> read(Set<Ends> sockets) {
        return table.read(sockets);
    }

    /** Takes one reading. A question stays open if that is the first to miss its socket, or if this throws. */
    final void answer() {
        List<Question> questions;
        synchronized (this) {
            questions = List.copyOf(open);
        }
        Map<Ends, SendQueue> rows =
                read(questions.stream().map(each -> each.socket).collect(toSet()));
        for (Question question : questions) {
            SendQueue row = rows.get(question.socket);
            if (row == null && !question.missed) {
                question.missed = true;
                synchronized (this) {
                    planReading(Duration.ZERO);
                }
                continue;
            }
            if (!question.answered) {
                question.answer = row;
                question.answered = true;
            }
            question.whenAnswered.run();
            synchronized (this) {
                open.remove(question);
            }
        }
    }
}
