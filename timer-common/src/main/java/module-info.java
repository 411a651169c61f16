import org.jspecify.annotations.NullMarked;

/** Common timeouts: one first-in, first-out list for each duration, around another timer queue. */
@NullMarked
module io.tickloop.timer.common {
    requires static org.jspecify;
    requires io.tickloop.api;

    provides io.tickloop.spi.TimerQueueWrapper with
            io.tickloop.timer.common.CommonTimeoutWrapper;
}
