package io.tickloop.net.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLKeyException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLProtocolException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CausesTest {
    @ParameterizedTest
    @ValueSource(
            classes = {
                SSLException.class,
                SSLHandshakeException.class,
                SSLKeyException.class,
                SSLPeerUnverifiedException.class,
                SSLProtocolException.class
            })
    void eachFailureOfTlsKeepsItsTypeNamesItsConnectionAndStaysOnOneLine(Class<? extends SSLException> type)
            throws ReflectiveOperationException {
        IOException named = Causes.named(type.getConstructor(String.class).newInstance("a\nb"), "connection 7");

        assertEquals(type, named.getClass());
        assertEquals("a\\" + "u000ab (connection 7)", named.getMessage());
    }
}
