package io.tickloop.net.report;

import static java.util.Map.entry;

import java.io.EOFException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLKeyException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLProtocolException;
import org.jspecify.annotations.Nullable;

/** Makes the causes of a close fit for a log. Any thread may use it. */
public final class Causes {
    /** The exceptions that do not say which connection they are about. Those of connecting do. */
    private static final Map<Class<?>, Function<String, IOException>> UNNAMED = Map.ofEntries(
            entry(IOException.class, IOException::new),
            entry(EOFException.class, EOFException::new),
            entry(LimitPassed.class, LimitPassed::new),
            entry(UnreadInput.class, UnreadInput::new),
            entry(SocketException.class, SocketException::new),
            entry(SocketTimeoutException.class, SocketTimeoutException::new),
            entry(SSLException.class, SSLException::new),
            entry(SSLHandshakeException.class, SSLHandshakeException::new),
            entry(SSLKeyException.class, SSLKeyException::new),
            entry(SSLPeerUnverifiedException.class, SSLPeerUnverifiedException::new),
            entry(SSLProtocolException.class, SSLProtocolException::new));

    /** What could start a new line of a log, or steer a terminal. */
    private static final Pattern STEERING = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /**
     * How the JDK says that a server has no key that the client accepts, on TLS 1.3 and on 1.2, perhaps after the
     * alert. Other messages can quote a client, so these words count only at the start.
     */
    private static final Pattern NO_KEY =
            Pattern.compile("(\\(\\w+\\) )?(No available authentication scheme|no cipher suites in common)");

    private static final Pattern MANAGERS_METHOD = Pattern.compile("check\\w+Trusted|choose\\w+Alias|getPrivateKey");

    /** A chain of causes can be a circle. */
    private static final int DEEPEST_CAUSE = 16;

    /** Stands in a stack trace for an exception whose text is not plain. */
    private static final class Escaped extends Exception {
        private static final long serialVersionUID = 1;

        final boolean unchecked;

        Escaped(Throwable original, @Nullable Throwable cause) {
            super(escape(original.toString()), cause);
            unchecked = isUnchecked(original);
            setStackTrace(original.getStackTrace());
        }
    }

    private Causes() {}

    /** Returns a copy of an exception whose message ends with the connection, and is one line of plain text. */
    public static IOException named(IOException failure, String connection) {
        Function<String, IOException> maker = UNNAMED.get(failure.getClass());
        if (maker == null) {
            return failure;
        }
        IOException copy = maker.apply(escape(failure.getMessage() + " (" + connection + ")"));
        Throwable cause = failure.getCause();
        copy.initCause(cause == null ? null : plain(cause));
        copy.setStackTrace(failure.getStackTrace());
        Arrays.stream(failure.getSuppressed()).map(Causes::plain).forEach(copy::addSuppressed);
        return copy;
    }

    /** Returns the exception, or a stand-in if its text or that of one of its causes could forge a line of a log. */
    public static Throwable plain(Throwable failure) {
        return plain(failure, DEEPEST_CAUSE);
    }

    @SuppressWarnings("ReferenceEquality") // The same object means that nothing had to be replaced.
    private static Throwable plain(Throwable failure, int depth) {
        Throwable cause = failure.getCause();
        Throwable plainCause = cause == null || depth == 0 ? null : plain(cause, depth - 1);
        boolean clean =
                plainCause == cause && !STEERING.matcher(failure.toString()).find();
        return clean ? failure : new Escaped(failure, plainCause);
    }

    private static boolean isUnchecked(Throwable thrown) {
        return thrown instanceof Escaped standIn
                ? standIn.unchecked
                : thrown instanceof RuntimeException || thrown instanceof Error;
    }

    /** Whether a server's handshake has failed for want of a key, or because a key or trust manager threw. */
    public static boolean isServersFault(Throwable handshakeFailure) {
        Throwable inner = handshakeFailure.getCause();
        boolean managerThrew = inner != null
                && isUnchecked(inner)
                && Arrays.stream(inner.getStackTrace())
                        .anyMatch(frame ->
                                MANAGERS_METHOD.matcher(frame.getMethodName()).matches());
        return managerThrew
                || NO_KEY.matcher(String.valueOf(handshakeFailure.getMessage())).lookingAt();
    }

    /** Keeps text that may be a peer's as text. */
    public static String escape(String text) {
        return STEERING.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
    }

    /** An address as people write it. It looks no name up. */
    public static String describe(SocketAddress address) {
        if (address instanceof InetSocketAddress inet) {
            String host = inet.getHostString();
            boolean bracketed = inet.getAddress() instanceof Inet6Address && host.contains(":");
            return escape((bracketed ? "[" + host + "]" : host) + ":" + inet.getPort());
        }
        return address.toString().isEmpty() ? "a Unix socket" : escape(address.toString());
    }
}
