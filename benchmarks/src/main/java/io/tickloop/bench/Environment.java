package io.tickloop.bench;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import io.netty.util.Version;
import io.tickloop.bench.measure.Child;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.plan.Plan;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Describes the machine and the software of a run. */
final class Environment {
    private Environment() {}

    static List<String> describe(Plan plan, int processes) {
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        String netty = requireNonNull(Version.identify().get("netty-common")).artifactVersion();
        return List.of(
                String.format(
                        Locale.ROOT,
                        "%s, %d cores, %.1f GiB; %s %s; load average %.1f at the start",
                        processor().orElse("Unknown processor") + " (" + system.getArch() + ")",
                        system.getAvailableProcessors(),
                        system.getTotalMemorySize() / (double) (1 << 30),
                        system.getName(),
                        system.getVersion(),
                        system.getSystemLoadAverage()),
                System.getProperty("java.vendor") + " JDK " + Runtime.version() + ", "
                        + String.join(" ", tuningFlags()),
                Setup.CORE.describe() + "; " + Setup.LINUX.describe(),
                "Netty " + netty + "; " + String.join("; ", plan.cLibraryVersions()),
                LocalDate.now(ZoneOffset.UTC) + "; processes for each contender: " + processes);
    }

    private static List<String> tuningFlags() {
        return Fork.flags().stream().filter(flag -> flag.startsWith("-X")).toList();
    }

    private static Optional<String> processor() {
        try {
            return Child.output(List.of("env", "LC_ALL=C", "lscpu")).stream()
                    .filter(line -> line.strip().startsWith("Model name:"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException noSuchCommand) {
            return Optional.empty();
        }
    }
}
