import org.jspecify.annotations.NullMarked;

/** The loop. It exports nothing: programs reach it through {@link io.tickloop.EventBase}. */
@NullMarked
module io.tickloop.core {
    requires static jdk.jfr;
    requires static org.jspecify;
    requires transitive io.tickloop.api;
    requires jdk.unsupported;
    requires org.jctools.core;
    requires org.slf4j;

    uses io.tickloop.spi.BackendProvider;
    uses io.tickloop.spi.TimerQueueProvider;
    uses io.tickloop.spi.TimerQueueWrapper;

    provides io.tickloop.EventBase.Builder with
            io.tickloop.core.BaseBuilder;
}
