package io.tickloop.net.certificate;

import io.tickloop.net.socket.Lookup;
import java.net.IDN;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The host names and IP addresses that a certificate is for, matched as HTTPS does. It is immutable. */
public record CertificateNames(List<String> hosts, List<String> addresses) {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    /** One attribute of a subject in the form of RFC 2253, where a backslash escapes a separator. */
    private static final Pattern ATTRIBUTE = Pattern.compile("([^=]+)=((?:[^,+\\\\]|\\\\.)*+)[,+]?");

    /** The common name counts only if there is no alternative host name, as in the JDK. */
    public static CertificateNames of(X509Certificate certificate) {
        List<String> hosts = new ArrayList<>();
        List<String> addresses = new ArrayList<>();
        try {
            Collection<List<?>> names = certificate.getSubjectAlternativeNames();
            for (List<?> name : names == null ? List.<List<?>>of() : names) {
                if (name.get(0).equals(DNS_NAME)) {
                    hosts.add(normal(name.get(1).toString()));
                } else if (name.get(0).equals(IP_ADDRESS)) {
                    addresses.add(name.get(1).toString());
                }
            }
        } catch (CertificateParsingException unreadable) {
            return new CertificateNames(List.of(), List.of());
        }
        Matcher attribute =
                ATTRIBUTE.matcher(certificate.getSubjectX500Principal().getName());
        while (hosts.isEmpty() && attribute.find()) {
            if (attribute.group(1).equals("CN")) {
                hosts.add(normal(attribute.group(2)));
            }
        }
        return new CertificateNames(List.copyOf(hosts), List.copyOf(addresses));
    }

    public boolean covers(String name) {
        String bare = name.startsWith("[") && name.endsWith("]") ? name.substring(1, name.length() - 1) : name;
        return Lookup.isLiteral(bare) ? hasAddress(bare) : hasHost(name) || hasWildcardFor(name);
    }

    /** Whether it has each name of the other, in any order. */
    boolean includes(CertificateNames other) {
        return hosts.containsAll(other.hosts) && addresses.containsAll(other.addresses);
    }

    boolean sharesHostWith(CertificateNames other) {
        return hosts.stream().anyMatch(other.hosts::contains);
    }

    boolean hasHost(String name) {
        return hosts.contains(normal(name));
    }

    /** A wildcard stands for the whole first label, and for no more. */
    boolean hasWildcardFor(String name) {
        String host = normal(name);
        int dot = host.indexOf('.');
        return dot > 0 && host.indexOf('.', dot + 1) > 0 && hosts.contains("*" + host.substring(dot));
    }

    private boolean hasAddress(String literal) {
        try {
            for (String address : addresses) {
                if (Lookup.isLiteral(address)
                        && Arrays.equals(InetAddress.getAllByName(address), InetAddress.getAllByName(literal))) {
                    return true;
                }
            }
            return false;
        } catch (UnknownHostException malformed) {
            return false;
        }
    }

    private static String normal(String name) {
        String bare = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
        try {
            return IDN.toASCII(bare).toLowerCase(Locale.ROOT);
        } catch (IllegalArgumentException notAHostName) {
            return bare;
        }
    }
}
