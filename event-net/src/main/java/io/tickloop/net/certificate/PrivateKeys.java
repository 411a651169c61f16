package io.tickloop.net.certificate;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;

/** Decodes private keys. The JDK reads only PKCS #8, which is an envelope that the two older forms are put into. */
final class PrivateKeys {
    private static final int OCTET_STRING = 0x04;
    private static final int SEQUENCE = 0x30;
    private static final int LONG_LENGTH = 0x80;

    // In DER: the integer 0, the identifier of RSA with its null parameter, and that of elliptic curves.
    private static final byte[] VERSION = HexFormat.of().parseHex("020100");
    private static final byte[] RSA = HexFormat.of().parseHex("06092a864886f70d0101010500");
    private static final byte[] EC = HexFormat.of().parseHex("06072a8648ce3d0201");

    private PrivateKeys() {}

    static PrivateKey fromPkcs8(byte[] der) throws GeneralSecurityException {
        for (String algorithm : List.of("RSA", "EC", "EdDSA")) {
            try {
                return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der));
            } catch (InvalidKeySpecException ignored) {
                // It may be a key of the next kind.
            }
        }
        throw new InvalidKeySpecException();
    }

    static PrivateKey fromPkcs1(byte[] der) throws GeneralSecurityException {
        return fromPkcs8(element(SEQUENCE, VERSION, element(SEQUENCE, RSA), element(OCTET_STRING, der)));
    }

    /** Such a key is a sequence of a version, the secret, and the curve, which the envelope has to repeat. */
    static PrivateKey fromSec1(byte[] der) throws GeneralSecurityException {
        try {
            ByteBuffer fields = ByteBuffer.wrap(nextContent(ByteBuffer.wrap(der)));
            nextContent(fields);
            nextContent(fields);
            byte[] curve = nextContent(fields);
            return fromPkcs8(element(SEQUENCE, VERSION, element(SEQUENCE, EC, curve), element(OCTET_STRING, der)));
        } catch (BufferUnderflowException cutShort) {
            throw new InvalidKeySpecException(cutShort);
        }
    }

    /** Consumes one DER element of less than 64 kB, and returns it without its tag and length. */
    private static byte[] nextContent(ByteBuffer der) {
        der.get();
        int length = Byte.toUnsignedInt(der.get());
        if (length > LONG_LENGTH) {
            length = length == LONG_LENGTH + 1 ? Byte.toUnsignedInt(der.get()) : Short.toUnsignedInt(der.getShort());
        }
        byte[] content = new byte[length];
        der.get(content);
        return content;
    }

    /** Encodes one DER element of less than 64 kB. */
    private static byte[] element(int tag, byte[]... parts) {
        var content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        var der = new ByteArrayOutputStream();
        der.write(tag);
        if (content.size() > 0xFF) {
            der.write(LONG_LENGTH + 2);
            der.write(content.size() >> Byte.SIZE);
        } else if (content.size() >= LONG_LENGTH) {
            der.write(LONG_LENGTH + 1);
        }
        der.write(content.size());
        der.writeBytes(content.toByteArray());
        return der.toByteArray();
    }
}
