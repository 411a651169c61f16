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
        if (!isPair(keyFile)) {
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

    private boolean isPair(Path keyFile) throws IOException {
        byte[] message = chain.get(0).getSignature();
        Signature signature;
        byte[] signed;
        try {
            signature = Signature.getInstance(
                    switch (keyType()) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> "EdDSA";
                    });
            signature.initSign(key);
            signature.update(message);
            signed = signature.sign();
        } catch (GeneralSecurityException unusable) {
            throw new IOException(keyFile
                    + " holds a key that this JDK cannot sign with: it is damaged, or its curve is not supported");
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
