package io.tickloop.netty;

import io.netty.util.Timeout;
import io.netty.util.TimerTask;
import java.util.Arrays;

/**
 * Knows which tasks override {@code TimerTask.cancelled}, which Netty 4.1 does not have. Telling a task wakes the loop,
 * so the many that would do nothing are not told.
 */
final class CancelNotices {
    private static final String METHOD = "cancelled";

    private static final boolean IN_THIS_NETTY = Arrays.stream(TimerTask.class.getMethods())
            .anyMatch(method -> method.getName().equals(METHOD));

    private static final ClassValue<Boolean> OVERRIDDEN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod(METHOD, Timeout.class).getDeclaringClass() != TimerTask.class;
            } catch (NoSuchMethodException | LinkageError unknown) {
                return true; // As when another method names a missing class. A needless notice does no harm.
            }
        }
    };

    private CancelNotices() {}

    static boolean isWantedBy(TimerTask task) {
        return IN_THIS_NETTY && OVERRIDDEN.get(task.getClass());
    }
}
