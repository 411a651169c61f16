package io.tickloop.net.socket;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LookupTest {
    private static List<InetAddress> addresses(String... literals) throws IOException {
        List<InetAddress> all = new ArrayList<>();
        for (String literal : literals) {
            all.addAll(List.of(InetAddress.getAllByName(literal)));
        }
        return all;
    }

    @Test
    void familiesTakeTurnsAndDuplicatesGo() throws IOException {
        assertEquals(
                addresses("::1", "127.0.0.1", "::2", "::3"),
                Lookup.alternateFamilies(addresses("::1", "::2", "::1", "::3", "127.0.0.1")));
        assertEquals(
                addresses("127.0.0.1", "::1", "127.0.0.2"),
                Lookup.alternateFamilies(addresses("127.0.0.1", "127.0.0.2", "::1")));
    }
}
