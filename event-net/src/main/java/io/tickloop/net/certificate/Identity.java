package io.tickloop.net.certificate;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.util.List;
import java.util.Locale;

/** A certificate with its issuers and its private key. It is a class, since a record would print the key. */
final class Identity {
    final List<X509Certificate> chain;
    final PrivateKey key;
    final CertificateNames names;

    Identity(PemSource chainSource, PemSource keySource, List<char[]> passphrases) throws IOException {
        chain = new PemBlocks(chainSource).certificates();
        names = CertificateNames.of(chain.get(0));
        List<PrivateKey> keys = new PemBlocks(keySource).privateKeys(passphrases);
        key = keys.get(0);
        for (PrivateKey each : keys) {
            if (!isPair(each, keySource)) {
                throw keySource.problem(
                        keys.size() > 1
                                ? "holds more than one private key, and they are not all that of " + chainSource.name
                                : "holds the key of another certificate than the first in " + chainSource.name);
            }
        }
    }

    /** The kind of its key, as TLS engines name it. */
    String keyType() {
        return typeOf(key);
    }

    private static String typeOf(PrivateKey key) {
        if (key instanceof RSAKey) {
            return "RSA";
        }
        return key instanceof ECKey ? "EC" : "EdDSA";
    }

    /** Whether it can make one of these signatures, by the JDK's names. In TLS 1.3, each curve goes with one hash. */
    boolean signsWithOneOf(List<String> algorithms, boolean curveBindsHash) {
        String part = keyType().equals("RSA") ? "RSA" : "ED";
        if (key instanceof ECKey curve) {
            int bits = Math.min(512, curve.getParams().getOrder().bitLength());
            part = (curveBindsHash ? "SHA" + bits : "") + "WITHECDSA";
        }
        String wanted = part;
        return algorithms.stream()
                .anyMatch(name -> name.toUpperCase(Locale.ROOT).contains(wanted));
    }

    boolean isIssuedByOneOf(List<Principal> issuers) {
        return chain.stream().anyMatch(certificate -> issuers.contains(certificate.getIssuerX500Principal()));
    }

    private boolean isPair(PrivateKey candidate, PemSource source) throws IOException {
        byte[] message = chain.get(0).getSignature();
        Signature signature;
        byte[] signed;
        try {
            signature = Signature.getInstance(
                    switch (typeOf(candidate)) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> "EdDSA";
                    });
            signature.initSign(candidate);
            signature.update(message);
            signed = signature.sign();
        } catch (GeneralSecurityException unusable) {
            throw source.problemOfForm(
                    "holds a key that this JDK cannot sign with: it is damaged, or its curve is not supported");
        }
        try {
            signature.initVerify(chain.get(0).getPublicKey());
            signature.update(message);
            return signature.verify(signed);
        } catch (GeneralSecurityException ofAnotherKind) {
            return false;
        }
    }
}
