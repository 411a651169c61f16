package io.tickloop.net.certificate;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.util.List;

/** A certificate with its issuers and its private key. It is a class, since a record would print the key. */
final class Identity {
    final List<X509Certificate> chain;
    final PrivateKey key;
    final CertificateNames names;

    Identity(Path chainFile, Path keyFile) throws IOException {
        chain = new PemFile(chainFile).certificates();
        key = new PemFile(keyFile).privateKey();
        names = CertificateNames.of(chain.get(0));
        if (!isPair()) {
            throw new IOException(keyFile + " holds the key of another certificate than the first in " + chainFile);
        }
    }

    /** The kind of its key, as TLS engines name it. */
    String keyType() {
        if (key instanceof RSAKey) {
            return "RSA";
        }
        return key instanceof ECKey ? "EC" : "EdDSA";
    }

    boolean isIssuedByOneOf(List<Principal> issuers) {
        return chain.stream().anyMatch(certificate -> issuers.contains(certificate.getIssuerX500Principal()));
    }

    private boolean isPair() {
        try {
            Signature signature = Signature.getInstance(
                    switch (keyType()) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> "EdDSA";
                    });
            byte[] message = chain.get(0).getEncoded();
            signature.initSign(key);
            signature.update(message);
            byte[] signed = signature.sign();
            signature.initVerify(chain.get(0).getPublicKey());
            signature.update(message);
            return signature.verify(signed);
        } catch (GeneralSecurityException ofAnotherKind) {
            return false;
        }
    }
}
