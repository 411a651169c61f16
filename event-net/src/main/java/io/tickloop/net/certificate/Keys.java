package io.tickloop.net.certificate;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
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
 * Chooses the identity for a handshake. An alias is an index into the list. It is thread-safe.
 *
 * <p>An engine asks a server for one type of key after the other, and takes the first answer. So the choice is first
 * narrowed down by name, among the identities that the client can use, and a type that none of those has gets no
 * answer. Otherwise a certificate for the wrong name would win by its type.
 */
final class Keys extends X509ExtendedKeyManager {
    /** The handshakes in which the engine has asked for a key that is not RSA. */
    private final Set<SSLSession> askedForCurve =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final List<Identity> identities;

    Keys(List<Identity> identities) {
        this.identities = List.copyOf(identities);
    }

    private Stream<String> forServer(String keyType, @Nullable SSLSession handshake, boolean inOurOrder) {
        String name = handshake instanceof ExtendedSSLSession session
                        && !session.getRequestedServerNames().isEmpty()
                        && session.getRequestedServerNames().get(0) instanceof SNIHostName host
                ? host.getAsciiName()
                : "";
        List<Identity> usable = identities.size() > 1 && handshake instanceof ExtendedSSLSession session
                ? usableIn(session, keyType, inOurOrder)
                : identities;
        List<Predicate<CertificateNames>> bestFirst = List.of(
                names -> names.hasHost(name),
                names -> names.hasWildcardFor(name),
                names -> names.includes(namesOfFirst()) && namesOfFirst().includes(names),
                names -> names.sharesHostWith(namesOfFirst()),
                names -> true);
        return aliases(
                List.of(keyType),
                bestFirst.stream()
                        .map(test -> usable.stream()
                                .filter(each -> test.test(each.names))
                                .toList())
                        .filter(matches -> !matches.isEmpty())
                        .limit(1)
                        .flatMap(List::stream));
    }

    private CertificateNames namesOfFirst() {
        return identities.get(0).names;
    }

    /**
     * Those that the client can use, as far as a key manager can tell. It sees the client's signature algorithms, but
     * not its ciphers, which before TLS 1.3 name a type of key too. The JDK tries ciphers for curves first, so a client
     * for which it begins with RSA has none of those.
     */
    private List<Identity> usableIn(ExtendedSSLSession handshake, String keyType, boolean inOurOrder) {
        boolean tls13 = handshake.getProtocol().equals("TLSv1.3");
        if (!tls13 && !keyType.startsWith("RSA")) {
            askedForCurve.add(handshake);
        }
        boolean onlyRsa = !tls13 && inOurOrder && !askedForCurve.contains(handshake);
        List<String> algorithms = List.of(handshake.getPeerSupportedSignatureAlgorithms());
        List<Identity> usable = identities.stream()
                .filter(each -> algorithms.isEmpty() || each.signsWithOneOf(algorithms, tls13))
                .filter(each -> !onlyRsa || each.keyType().equals("RSA"))
                .toList();
        return usable.isEmpty() ? identities : usable;
    }

    /** A certificate from an issuer that the server does not name would only fail the handshake. */
    private Stream<String> forClient(List<String> keyTypes, Principal @Nullable [] issuers) {
        return aliases(
                keyTypes,
                identities.stream()
                        .filter(each ->
                                issuers == null || issuers.length == 0 || each.isIssuedByOneOf(List.of(issuers))));
    }

    private Stream<String> aliases(List<String> keyTypes, Stream<Identity> candidates) {
        return candidates
                // On TLS 1.2 a type can go on to name the issuer's, as in EC_RSA.
                .filter(identity ->
                        keyTypes.stream().anyMatch(type -> (type + "_").startsWith(identity.keyType() + "_")))
                .map(identity -> Integer.toString(identities.indexOf(identity)));
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal @Nullable [] issuers, SSLEngine engine) {
        return forServer(
                        keyType,
                        engine.getHandshakeSession(),
                        engine.getSSLParameters().getUseCipherSuitesOrder())
                .findFirst()
                .orElse(null);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
        Stream<String> aliases = socket instanceof SSLSocket tls
                ? forServer(
                        keyType,
                        tls.getHandshakeSession(),
                        tls.getSSLParameters().getUseCipherSuitesOrder())
                : forServer(keyType, null, false);
        return aliases.findFirst().orElse(null);
    }

    @Override
    public String[] getServerAliases(String keyType, Principal @Nullable [] issuers) {
        return forServer(keyType, null, false).toArray(String[]::new);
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
