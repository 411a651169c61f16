package io.tickloop.backend.posix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ResourcesTest {
    @Test
    void memoryKeepsItsContentsAsItGrowsAndIsFreedAtRelease() {
        var resources = new Resources();
        NativeMemory memory = resources.allocate(Long.BYTES);
        memory.segment().set(ValueLayout.JAVA_LONG, 0, 42);
        memory.reserve(1 << 20);
        assertEquals(1 << 20, memory.segment().byteSize());
        assertEquals(42, memory.segment().get(ValueLayout.JAVA_LONG, 0));
        resources.release();
        assertEquals(MemorySegment.NULL, memory.segment());
    }

    @Test
    void aFailedOpenFreesWhatItHadTaken() {
        List<NativeMemory> taken = new ArrayList<>();
        var refusal = new IOException("refused");
        Multiplexer.Factory failing = (resources, wake, timer) -> {
            taken.add(resources.allocate(1));
            throw refusal;
        };
        assertSame(refusal, assertThrows(IOException.class, () -> PosixBackend.open(failing)));
        assertEquals(MemorySegment.NULL, taken.getFirst().segment());
    }
}
