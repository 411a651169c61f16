package io.tickloop.it.support;

import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** The backends that must work here. They are asked for by name, so one that is unavailable fails its tests. */
public final class Backends {
    private Backends() {}

    public static List<String> all() {
        return OS.LINUX.isCurrentOs() ? List.of("epoll", "nio", "poll") : List.of("nio");
    }

    public static List<String> nativeOnes() {
        return all().stream().filter(name -> !name.equals("nio")).toList();
    }
}
