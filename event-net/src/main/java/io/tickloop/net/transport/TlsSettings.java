package io.tickloop.net.transport;

import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The options of a connection that concern TLS. A null name or queue stands for the default. */
public record TlsSettings(
        SSLContext context,
        Consumer<? super SSLParameters> parameters,
        @Nullable String peerName,
        boolean requireCloseNotify,
        Duration handshakeTimeout,
        @Nullable HandshakeQueue queue) {}
