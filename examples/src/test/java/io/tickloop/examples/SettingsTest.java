package io.tickloop.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SettingsTest {
    private static Settings settings(String... arguments) {
        return new Settings(arguments, "host", "port", "to", "rate");
    }

    @Test
    void theDefaultIsAnyPortOnLoopback() {
        assertEquals(Loopback.ANY_PORT, settings().listeningAddress());
    }

    @Test
    void valuesAreRead() {
        Settings settings = settings("7000", "HOST=127.0.0.2", "to=[::1]:80", "rate=1,000_000");
        assertEquals(new InetSocketAddress("127.0.0.2", 7000), settings.listeningAddress());
        assertEquals(InetSocketAddress.createUnresolved("[::1]", 80), settings.remoteAddress("to"));
        assertEquals(1_000_000, settings.number("rate", 1, 1, Long.MAX_VALUE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cache prot=1                    | There is no setting "prot". Give NAME=VALUE, with one of [host, port]
            cache port=                     | The setting port needs a value
            cache 1 port=2                  | The setting port is given twice
            http-hello port=http            | The port must be a number from 0 to 65535, but is http
            http-hello host=[oops]          | The host must be an address or a name of this machine, but is [oops]
            proxy                           | must be HOST:PORT, such as localhost:8080 or [::1]:8080, but is missing
            proxy to=http://localhost:80    | The setting to must be HOST:PORT
            proxy to=localhost:0            | The port in the setting to must be a number from 1 to 65535, but is 0
            proxy to=localhost:80 rate=0    | The rate must be a number from 1 to
            proxy to=localhost:80 rate=1,5  | but is 1,5
            single-timer 7000               | This example has no settings
            """)
    void aMistakeIsNamed(String command, String explanation) {
        var mistake = assertThrows(IllegalArgumentException.class, () -> Main.run(command.split(" ")));
        assertTrue(mistake.getMessage().contains(explanation), mistake::getMessage);
    }
}
