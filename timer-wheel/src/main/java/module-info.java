import org.jspecify.annotations.NullMarked;

/** A timer queue that is a hierarchical wheel, with exact deadlines and order. */
@NullMarked
module io.tickloop.timer.wheel {
    requires static org.jspecify;
    requires io.tickloop.api;
    requires io.tickloop.timer.heap;

    provides io.tickloop.spi.TimerQueueProvider with
            io.tickloop.timer.wheel.WheelProvider;
}
