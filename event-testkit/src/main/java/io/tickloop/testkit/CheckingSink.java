package io.tickloop.testkit;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes the results of one wait, and notes each breach of the rules that hold for all waits. */
final class CheckingSink implements Backend.Sink {
    private final Thread waiter = Thread.currentThread();
    private final Set<SuiteWatch> started;
    private final List<String> breaches;
    private final Map<SuiteWatch, Set<Report>> reports = new HashMap<>();
    private volatile boolean finished;

    CheckingSink(Set<SuiteWatch> started, List<String> breaches) {
        this.started = started;
        this.breaches = breaches;
    }

    @Override
    public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
        Set<Report> flags = EnumSet.noneOf(Report.class);
        if (readable) {
            flags.add(Report.READ);
        }
        if (writable) {
            flags.add(Report.WRITE);
        }
        if (peerClosed) {
            flags.add(Report.PEER_CLOSE);
        }
        SuiteWatch reported = (SuiteWatch) watch;
        require(!flags.isEmpty(), watch, "with no flag set");
        require(reported.wants.containsAll(flags), watch, "for " + flags);
        require(!reports.containsKey(reported), watch, "twice in one wait");
        note(reported, flags);
    }

    @Override
    public void closed(Watch watch) {
        note((SuiteWatch) watch, Set.of(Report.CLOSED));
    }

    private void note(SuiteWatch watch, Set<Report> flags) {
        require(started.contains(watch), watch, "though it is not watched");
        require(Thread.currentThread().equals(waiter), watch, "on another thread");
        require(!finished, watch, "after the wait had returned");
        reports.put(watch, flags);
    }

    private void require(boolean kept, Watch watch, String breach) {
        if (!kept) {
            breaches.add(watch + " was reported " + breach);
        }
    }

    Map<SuiteWatch, Set<Report>> finish() {
        finished = true;
        return reports;
    }
}
