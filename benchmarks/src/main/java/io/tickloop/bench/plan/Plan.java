package io.tickloop.bench.plan;

import io.tickloop.bench.c.Driver;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Every row, in the order of a run. */
public final class Plan {
    private final Scale scale;
    private final Contenders contenders;

    /** The C drivers are built under the given directory, when first needed. */
    public Plan(Scale scale, Path target) {
        this.scale = scale;
        contenders = new Contenders(Driver.libevent(target.resolve("c")), Driver.libev(target.resolve("c")));
    }

    public List<String> cLibraryVersions() {
        return List.of(contenders.libevent().version(), contenders.libev().version());
    }

    public List<Row> rows() {
        return Stream.of(
                        new TimerRows(scale, contenders).all(),
                        new ProducerRows(scale, contenders).all(),
                        new LatencyRows(scale, contenders).all(),
                        new IoRows(scale, contenders).all(),
                        new ConnectionRows(scale, contenders).all())
                .flatMap(List::stream)
                .toList();
    }
}
