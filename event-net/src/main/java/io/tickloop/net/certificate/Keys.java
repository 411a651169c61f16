package io.tickloop.net.certificate;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the identity for a handshake. An alias is an index into the list. It is immutable.
 *
 * <p>An engine asks for one type of key after the other. So the choice is first narrowed down by name, and a type that
 * none of those has gets no answer. Otherwise a certificate for the wrong name would win by its type.
 */
final class Keys extends X509ExtendedKeyManager {
    private final List<Identity> identities;

    Keys(List<Identity> identities) {
        this.identities = List.copyOf(identities);
    }

    private Stream<String> forServer(String keyType, @Nullable SSLSession handshake) {
        String name = handshake instanceof ExtendedSSLSession session
                        && !session.getRequestedServerNames().isEmpty()
                        && session.getRequestedServerNames().get(0) instanceof SNIHostName host
                ? host.getAsciiName()
                : "";
        return best(
                List.of(keyType),
                List.of(
                        identity -> identity.names.hasHost(name),
                        identity -> identity.names.hasWildcardFor(name),
                        identity -> identity.names.equals(identities.get(0).names)));
    }

    private Stream<String> forClient(List<String> keyTypes, Principal @Nullable [] issuers) {
        return best(
                keyTypes,
                List.of(identity -> issuers != null && identity.isIssuedByOneOf(List.of(issuers)), identity -> true));
    }

    /** The aliases of those that pass the first test that any passes, and have one of the types. */
    private Stream<String> best(List<String> keyTypes, List<Predicate<Identity>> tests) {
        return tests.stream()
                .filter(test -> identities.stream().anyMatch(test))
                .limit(1)
                .flatMap(test -> identities.stream().filter(test))
                // On TLS 1.2 a type can go on to name the issuer's, as in EC_RSA.
                .filter(identity ->
                        keyTypes.stream().anyMatch(type -> (type + "_").startsWith(identity.keyType() + "_")))
                .map(identity -> Integer.toString(identities.indexOf(identity)));
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal @Nullable [] issuers, SSLEngine engine) {
        return forServer(keyType, engine.getHandshakeSession()).findFirst().orElse(null);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return forServer(keyType, socket instanceof SSLSocket tls ? tls.getHandshakeSession() : null)
                .findFirst()
                .orElse(null);
    }

    @Override
    public String[] getServerAliases(String keyType, Principal @Nullable [] issuers) {
        return forServer(keyType, null).toArray(String[]::new);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(
            String[] keyTypes, Principal @Nullable [] issuers, SSLEngine engine) {
        return chooseClientAlias(keyTypes, issuers, null);
    }

    @Override
    public @Nullable String chooseClientAlias(
            String[] keyTypes, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return forClient(List.of(keyTypes), issuers).findFirst().orElse(null);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal @Nullable [] issuers) {
        return forClient(List.of(keyType), issuers).toArray(String[]::new);
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return identities.get(Integer.parseInt(alias)).chain.toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return identities.get(Integer.parseInt(alias)).key;
    }
}
