package io.tickloop.it.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.swing.SwingUtilities;

class ThreadRecipesTest extends RecipeTest {
    private static final String SUPERVISOR = "A supervisor for a child process";

    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final BlockingQueue<String> output = new LinkedBlockingQueue<>();

    private void supervise(EventBase base, String script, Supplier<CompletionStage<?>> consumed) throws Exception {
        closeLater(pool::shutdownNow);
        Function<byte[], CompletionStage<?>> consumer = piece -> {
            output.add(new String(piece, UTF_8));
            return consumed.get();
        };
        sample.create(base, pool, new ProcessBuilder("sh", "-c", script), consumer);
    }

    @Recipe(SUPERVISOR)
    void aChildIsStartedAgainAfterItsExit() throws Exception {
        EventBase base = open(realTime().clock(clock)).start();
        supervise(base, "echo $$", () -> CompletableFuture.completedFuture(null));
        String first = output.take();

        while (output.isEmpty()) {
            onLoop(base, () -> {
                clock.advance(ms(100));
                return true;
            });
        }

        assertNotEquals(first, output.take());
    }

    @Recipe(SUPERVISOR)
    void aChildWaitsForTheConsumerAndEndsWithTheBase() throws Exception {
        EventBase base = open(realTime()).start();
        var consumed = new CompletableFuture<Void>();
        supervise(base, "echo $$; exec yes", () -> consumed);
        long pid = Long.parseLong(output.take().lines().findFirst().orElseThrow());
        ProcessHandle child = ProcessHandle.of(pid).orElseThrow();

        base.delay(ms(20)).get();
        assertTrue(output.isEmpty() && child.isAlive());
        base.close();

        child.onExit().get();
    }

    @Recipe("A trace id in callbacks")
    void aCallbackSeesTheIdOfItsAdderAndLeavesNone() throws Exception {
        EventBase base = open(realTime()).start();
        @SuppressWarnings("unchecked")
        var id = (ThreadLocal<String>) sample.field(null, "ID");
        Runnable task = () -> output.add(id.get());
        id.set("request 7");

        base.schedule(ms(1), (Runnable) sample.call(null, "carried", task));

        assertEquals("request 7", output.take());
        assertNull(onLoop(base, id::get));
    }

    @Recipe("A base on Swing's thread")
    void itsCallbacksAndItsCloseAreOnThatThread() throws Exception {
        Consumer<String> show = time -> output.add(SwingUtilities.isEventDispatchThread() + " " + time);
        var base = (EventBase) sample.call(null, "start", show);

        assertTrue(output.take().matches("true \\d\\d:\\d\\d.*"));
        SwingUtilities.invokeAndWait(base::close);
        assertTrue(base.isClosed());
    }
}
