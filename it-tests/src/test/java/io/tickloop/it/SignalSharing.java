package io.tickloop.it;

import com.sun.management.ThreadMXBean;
import io.tickloop.EventBase;
import io.tickloop.Watcher;
import io.tickloop.it.executor.HeapFiller;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A child JVM in which a watcher shares signals with other handlers. It sends them to itself, and prints who is told.
 */
final class SignalSharing {
    private static final int BURST = 200;
    private static final String WATCHER = "watcher";
    private static final List<String> PARTIES = List.of(WATCHER, "a", "b");

    private final EventBase base = EventBase.create();
    private final List<String> told = new CopyOnWriteArrayList<>();

    /** The model: an installed handler, and the one that it replaced. */
    private record Entry(String party, Entry earlier) {}

    private SignalSharing() {}

    public static void main(String[] arguments) throws Throwable {
        var sharing = new SignalSharing();
        sharing.everyOrder();
        sharing.sameHandlerTwice();
        sharing.secondWatcher();
        sharing.signalsWhileWeLook();
        sharing.deliveryNeedsNoMemory();
        sharing.fullHeap();
        sharing.overIgnored();
        sharing.overDefault();
    }

    private Watcher watcher(String signal) {
        return base.newSignal(signal, (event, ready) -> told.add(WATCHER));
    }

    private OtherSignalHandler other(String signal, String name, boolean chains) throws Exception {
        return new OtherSignalHandler(signal, chains, () -> told.add(name));
    }

    /** In each step one party comes or goes. */
    private void everyOrder() throws Exception {
        int played = 0;
        for (int steps = 1, orders = 3; steps <= 5; steps++, orders *= 3) {
            for (int order = 0; order < orders; order++) {
                play(order, steps, false);
                play(order, steps, true);
                played += 2;
            }
        }
        System.out.println(played + " orders");
    }

    private void play(int order, int steps, boolean chains) throws Exception {
        OtherSignalHandler first = other("WINCH", "first", false);
        first.enter();
        Watcher watcher = watcher("WINCH");
        var top = new Entry("first", null);
        Map<String, OtherSignalHandler> present = new HashMap<>();
        Map<String, Entry> given = new HashMap<>();
        List<String> history = new ArrayList<>();
        for (int step = 0, rest = order; step < steps; step++, rest /= 3) {
            String party = PARTIES.get(rest % 3);
            history.add(party);
            if (party.equals(WATCHER) && watcher.cancel()) {
                while (top.party().equals(WATCHER)) {
                    top = top.earlier();
                }
            } else if (party.equals(WATCHER)) {
                watcher.add();
                top = new Entry(party, top);
            } else if (present.containsKey(party)) {
                present.remove(party).leave();
                top = given.get(party);
            } else {
                present.put(party, other("WINCH", party, chains));
                present.get(party).enter();
                given.put(party, top);
                top = new Entry(party, top);
            }
        }
        List<String> expected = expected(top, watcher.isPending(), chains);
        List<String> actual = send(first, expected.size());
        if (!actual.equals(expected)) {
            throw new AssertionError(history + ", chains " + chains + ": told " + actual + ", not " + expected);
        }
        watcher.cancel();
    }

    private static List<String> expected(Entry top, boolean watching, boolean chains) {
        List<String> parties = new ArrayList<>();
        for (Entry entry = top; entry != null; entry = entry.earlier()) {
            boolean ours = entry.party().equals(WATCHER);
            if (!ours || watching) {
                parties.add(entry.party());
                if (ours || !chains) {
                    break;
                }
            }
        }
        return parties;
    }

    private void sameHandlerTwice() throws Exception {
        OtherSignalHandler other = other("WINCH", "other", true);
        Watcher watcher = watcher("WINCH");
        other.enter();
        watcher.add();
        other.enter();
        watcher.cancel();
        System.out.println("installed twice " + send(other, 1));
    }

    private void secondWatcher() throws Exception {
        OtherSignalHandler other = other("WINCH", "other", false);
        Watcher first = watcher("WINCH");
        Watcher second = watcher("WINCH");
        first.add();
        other.enter();
        second.add();
        System.out.println("second watcher " + send(other, 2));
        first.cancel();
        second.cancel();
        System.out.println("both gone " + send(other, 1));
    }

    /** Our unwatched handler in mid-chain looks at which one is installed for each signal, while the next ones come. */
    private void signalsWhileWeLook() throws Exception {
        other("WINCH", "below", false).enter();
        OtherSignalHandler above = other("WINCH", "above", true);
        leaveBeneath(above, "WINCH");
        told.clear();
        for (int i = 0; i < BURST; i++) {
            above.raise();
        }
        List<String> all = awaitTold(2 * BURST);
        System.out.println("burst " + Collections.frequency(all, "above") + " " + Collections.frequency(all, "below"));
    }

    private void deliveryNeedsNoMemory() throws Throwable {
        Watcher watcher = watcher("WINCH");
        OtherSignalHandler other = other("WINCH", "other", false);
        watcher.add();
        other.enter();
        MethodHandle ours = other.earlierHandler();
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 10; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 100; i++) {
                ours.invokeExact();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            base.runNonBlocking();
        }
        watcher.cancel();
        System.out.println("allocated " + least);
    }

    private void fullHeap() throws Exception {
        OtherSignalHandler other = other("WINCH", "other", false);
        other.enter();
        Watcher watcher = watcher("WINCH");
        boolean added = HeapFiller.whileFull(watcher::add);
        System.out.println("full heap: added " + added + ", told " + send(other, 1));
        watcher.add();
        System.out.println("added again " + send(other, 1));
        boolean cancelled = HeapFiller.whileFull(watcher::cancel);
        System.out.println("full heap: cancelled " + cancelled + ", told " + send(other, 1));
    }

    private void overIgnored() throws Exception {
        OtherSignalHandler other = other("ALRM", "other", false);
        other.ignoreSignal();
        leaveBeneath(other, "ALRM");
        other.leave();
        other.raise();
        OtherSignalHandler harmless = other("URG", "other", false);
        leaveBeneath(harmless, "URG");
        harmless.leave();
        harmless.raise();
        System.out.println("ignored");
    }

    private void overDefault() throws Exception {
        OtherSignalHandler other = other("USR1", "other", true);
        leaveBeneath(other, "USR1");
        System.out.println("chained over the default " + send(other, 1));
        other.leave();
        other.raise();
        System.out.println("ended " + new CountDownLatch(1).await(20, TimeUnit.SECONDS));
    }

    private void leaveBeneath(OtherSignalHandler other, String signal) throws Exception {
        Watcher watcher = watcher(signal);
        watcher.add();
        other.enter();
        watcher.cancel();
    }

    private List<String> send(OtherSignalHandler sender, int atLeast) throws Exception {
        told.clear();
        sender.raise();
        return awaitTold(atLeast);
    }

    /** Waits for that many to be told, and then for the JDK's handler threads, in case there are more. */
    private List<String> awaitTold(int atLeast) throws InterruptedException {
        long start = System.nanoTime();
        while (told.size() < atLeast && System.nanoTime() - start < TimeUnit.SECONDS.toNanos(10)) {
            awaitHandlers();
        }
        awaitHandlers();
        return List.copyOf(told);
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void awaitHandlers() throws InterruptedException {
        Thread.yield();
        var threads = new Thread[2 * BURST];
        int count = Thread.currentThread().getThreadGroup().getParent().enumerate(threads);
        for (int i = 0; i < count; i++) {
            if (threads[i].getName().startsWith("SIG")) {
                threads[i].join();
            }
        }
        base.runNonBlocking();
    }
}
