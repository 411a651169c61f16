package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tickloop.net.Input;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The head of one HTTP request, read a line at a time, and the status that it deserves. */
final class HelloRequest {
    static final String OK = "200 OK";
    static final int LONGEST_HEAD_BYTES = 16 * 1024;

    private static final String BAD = "400 Bad Request";
    private static final String TOKEN = "([\\w!#$%&'*+.^`|~-]+)";
    private static final Pattern FIRST_LINE = Pattern.compile(TOKEN + " (\\S+) HTTP/(\\d\\.\\d)");
    private static final Pattern FIELD = Pattern.compile(TOKEN + ":([^\\r\\x00]*)");
    private static final Pattern CLOSE = Pattern.compile("(?i)(?:^|,)\\s*close\\s*(?:,|$)");

    private String status = OK;
    private String method = "";
    private String target = "";
    private boolean needsHost;
    private boolean last;
    private int hosts;
    private int bytes;

    /** Consumes whole lines, and returns whether it is time to answer. */
    boolean readFrom(Input input) {
        while (status.equals(OK)) {
            int before = input.available();
            String line = input.readLine(ISO_8859_1);
            bytes += before - input.available();
            if (bytes + (line == null ? before : 0) > LONGEST_HEAD_BYTES) {
                status = "431 Request Header Fields Too Large";
            } else if (line == null) {
                return false;
            } else if (method.isEmpty()) {
                takeFirstLine(line);
            } else if (!line.isEmpty()) {
                takeField(line);
            } else if (hosts > 1 || (needsHost && hosts == 0)) {
                status = BAD;
            } else if (!method.equals("GET") && !method.equals("HEAD")) {
                status = "405 Method Not Allowed";
            } else {
                break;
            }
        }
        return true;
    }

    private void takeFirstLine(String line) {
        Matcher parts = FIRST_LINE.matcher(line);
        if (parts.matches()) {
            method = parts.group(1);
            target = parts.group(2);
            last = parts.group(3).equals("1.0");
            needsHost = !last;
            status = parts.group(3).startsWith("1.") ? OK : "505 HTTP Version Not Supported";
        } else if (!line.isEmpty()) {
            status = BAD;
        }
    }

    private void takeField(String line) {
        Matcher parts = FIELD.matcher(line);
        if (!parts.matches()) {
            status = BAD;
            return;
        }
        String value = parts.group(2).strip();
        switch (parts.group(1).toLowerCase(Locale.ROOT)) {
            case "host" -> hosts++;
            case "connection" -> last |= CLOSE.matcher(value).find();
            // Closing discards a body, which must not be taken for the next request.
            case "content-length" -> last |= !value.equals("0");
            case "transfer-encoding" -> last = true;
            default -> {}
        }
    }

    String target() {
        return target;
    }

    String status() {
        return status;
    }

    boolean wantsBody() {
        return !method.equals("HEAD");
    }

    /** Whether the connection closes after the answer. */
    boolean isLast() {
        return last || !status.equals(OK);
    }
}
