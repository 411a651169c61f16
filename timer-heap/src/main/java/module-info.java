import org.jspecify.annotations.NullMarked;

/** A timer queue that is an indexed min-heap. */
@NullMarked
module io.tickloop.timer.heap {
    requires static org.jspecify;
    requires transitive io.tickloop.api;

    exports io.tickloop.timer.heap;

    provides io.tickloop.spi.TimerQueueProvider with
            io.tickloop.timer.heap.HeapProvider;
}
