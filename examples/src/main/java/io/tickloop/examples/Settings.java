package io.tickloop.examples;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An example's arguments, each {@code NAME=VALUE}. The first may be a bare port. A mistake throws an {@link
 * IllegalArgumentException} whose message is meant for the user.
 */
final class Settings {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^\\]\\s]+]|[^:/\\s]+):([^:/]+)");

    private final Map<String, String> values = new HashMap<>();

    Settings(String[] arguments, String... names) {
        for (int i = 0; i < arguments.length; i++) {
            boolean barePort = i == 0 && List.of(names).contains("port") && !arguments[i].contains("=");
            String[] parts = (barePort ? "port=" + arguments[i] : arguments[i]).split("=", 2);
            String name = parts[0].strip().toLowerCase(Locale.ROOT);
            if (!List.of(names).contains(name)) {
                throw new IllegalArgumentException(
                        "There is no setting \"" + parts[0] + "\". Give NAME=VALUE, with one of " + List.of(names));
            }
            if (parts.length < 2 || parts[1].isBlank()) {
                throw new IllegalArgumentException("The setting " + name + " needs a value: " + name + "=VALUE");
            }
            if (values.put(name, parts[1].strip()) != null) {
                throw new IllegalArgumentException("The setting " + name + " is given twice");
            }
        }
    }

    /** Where to listen: on loopback and any free port, unless {@code host} and {@code port} say otherwise. */
    InetSocketAddress listeningAddress() {
        int port = (int) number("port", 0, 0, 65_535);
        String host = values.get("host");
        try {
            return new InetSocketAddress(
                    host == null ? InetAddress.getLoopbackAddress() : InetAddress.getByName(host), port);
        } catch (UnknownHostException unknown) {
            throw new IllegalArgumentException(
                    "The host must be an address or a name of this machine, but is " + host, unknown);
        }
    }

    /** A required {@code HOST:PORT}. It stays unresolved, so that each connection looks the name up. */
    InetSocketAddress remoteAddress(String name) {
        String typed = values.getOrDefault(name, "missing");
        Matcher parts = HOST_AND_PORT.matcher(typed);
        if (!parts.matches()) {
            throw new IllegalArgumentException("The setting " + name
                    + " must be HOST:PORT, such as localhost:8080 or [::1]:8080, but is " + typed);
        }
        return InetSocketAddress.createUnresolved(
                parts.group(1), (int) parse("port in the setting " + name, parts.group(2), 1, 65_535));
    }

    @Nullable
    Path file(String name) {
        String typed = values.get(name);
        return typed == null ? null : Path.of(typed);
    }

    long number(String name, long otherwise, long least, long most) {
        String typed = values.get(name);
        return typed == null ? otherwise : parse(name, typed, least, most);
    }

    private static long parse(String what, String typed, long least, long most) {
        String digits = typed.replaceAll("[_,](?=\\d{3})", "");
        if (!digits.matches("\\d{1,18}") || Long.parseLong(digits) < least || Long.parseLong(digits) > most) {
            throw new IllegalArgumentException(
                    "The " + what + " must be a number from " + least + " to " + most + ", but is " + typed);
        }
        return Long.parseLong(digits);
    }
}
