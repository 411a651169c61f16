package io.tickloop.backend.epoll;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.backend.posix.Architecture;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class EventLayoutTest {
    @ParameterizedTest
    @CsvSource({"X86_64, 12, 4", "AARCH64, 16, 8"})
    void matchesTheKernelsStruct(Architecture architecture, int bytes, int dataOffset) {
        EventLayout layout = EventLayout.of(architecture);
        ByteBuffer memory = ByteBuffer.allocateDirect(2 * bytes).order(ByteOrder.nativeOrder());
        MemorySegment array = MemorySegment.ofBuffer(memory);

        layout.write(array.asSlice(bytes), 0x80002005, 0x1122334455667788L);

        assertEquals(bytes, layout.bytes());
        assertEquals(0x80002005, memory.getInt(bytes));
        assertEquals(0x1122334455667788L, memory.getLong(bytes + dataOffset));
        assertEquals(0x80002005, layout.events(array, 1));
        assertEquals(0x1122334455667788L, layout.data(array, 1));
    }
}
