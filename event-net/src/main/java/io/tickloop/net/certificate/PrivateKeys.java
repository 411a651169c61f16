package io.tickloop.net.certificate;

import static io.tickloop.net.certificate.Der.FIRST_OPTION;
import static io.tickloop.net.certificate.Der.INTEGER;
import static io.tickloop.net.certificate.Der.OCTET_STRING;
import static io.tickloop.net.certificate.Der.SEQUENCE;
import static io.tickloop.net.certificate.Der.element;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;

/** Decodes private keys. The JDK reads only PKCS #8, which is an envelope that the two older forms are put into. */
final class PrivateKeys {
    // In DER: the integer 0, the identifier of RSA with its null parameter, and that of elliptic curves.
    private static final byte[] VERSION = HexFormat.of().parseHex("020100");
    private static final byte[] RSA = HexFormat.of().parseHex("06092a864886f70d0101010500");
    private static final byte[] EC = HexFormat.of().parseHex("06072a8648ce3d0201");

    private PrivateKeys() {}

    /**
     * Each form starts with a version. Then PKCS #8 has its algorithm, PKCS #1 a number, and SEC 1 its secret and
     * curve.
     */
    static PrivateKey fromAnyForm(byte[] der) throws GeneralSecurityException {
        Der fields = new Der(der).nextSequence();
        fields.next(INTEGER);
        if (fields.hasNext(SEQUENCE)) {
            return fromPkcs8(der);
        }
        byte[] algorithm = element(SEQUENCE, RSA);
        if (fields.hasNext(OCTET_STRING)) {
            fields.next(OCTET_STRING);
            algorithm = element(SEQUENCE, EC, fields.next(FIRST_OPTION));
        }
        return fromPkcs8(element(SEQUENCE, VERSION, algorithm, element(OCTET_STRING, der)));
    }

    private static PrivateKey fromPkcs8(byte[] der) throws GeneralSecurityException {
        for (String algorithm : List.of("RSA", "EC", "EdDSA")) {
            try {
                return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der));
            } catch (InvalidKeySpecException ignored) {
                // It may be a key of the next kind.
            }
        }
        throw new InvalidKeySpecException();
    }
}
