package consumer;

import io.tickloop.spi.TimerNode;
import io.tickloop.timer.heap.TimerHeap;
import java.util.ArrayList;
import java.util.List;

/** The heap orders deadlines with no loop, no clock and no library. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        var heap = new TimerHeap<Job>();
        var moved = new Job("moved");
        var removed = new Job("removed");
        heap.add(moved, 10, 1);
        heap.add(removed, 20, 2);
        heap.add(new Job("first"), 30, 3);
        heap.add(new Job("later"), 90, 4);
        heap.add(moved, 40, 5);
        heap.remove(removed);

        List<String> due = new ArrayList<>();
        for (Job job = heap.poll(50); job != null; job = heap.poll(50)) {
            due.add(job.name);
        }
        Claims.check("the jobs due at 50", List.of("first", "moved"), due);
        Claims.check("the next deadline", 90L, heap.nextDeadline());
        Claims.check("the loop is present", false, Claims.hasClass("io.tickloop.core.BaseBuilder"));
        Claims.check("SLF4J is present", false, Claims.hasClass("org.slf4j.Logger"));
    }

    private static final class Job extends TimerNode {
        final String name;

        Job(String name) {
            this.name = name;
        }
    }
}
