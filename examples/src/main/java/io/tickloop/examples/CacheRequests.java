package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tickloop.net.Input;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one client's requests. {@code GET a} comes as that line, or as an array of words with their lengths: {@code
 * *2\r\n$3\r\nGET\r\n$1\r\na\r\n}. It keeps its place in an unfinished array, so nothing is parsed twice.
 */
final class CacheRequests {
    static final int LARGEST_REQUEST_BYTES = 8 << 20;
    static final int LONGEST_LINE_BYTES = 64 << 10;
    private static final int MOST_WORDS = 100_000;
    private static final short CRLF = '\r' << 8 | '\n';
    private static final Pattern LENGTH = Pattern.compile(".\\d{1,9}");
    private static final Pattern HTTP = Pattern.compile("(?i)POST |Host:");

    private List<String> words = new ArrayList<>();
    private int missingWords;
    private int bytesLeft;

    /** The length of the next word, or -1 until that has been read. */
    private int wordLength = -1;

    /** Returns the words of the next request, of which there is at least one, or null until all have come. */
    @Nullable
    List<String> next(Input input) throws ProtocolException {
        while (words.isEmpty() || missingWords > 0) {
            if (!(wordLength < 0 ? readLine(input) : readWord(input))) {
                return null;
            }
        }
        List<String> request = words;
        words = new ArrayList<>();
        return request;
    }

    private boolean readLine(Input input) throws ProtocolException {
        String line = input.readLine(ISO_8859_1);
        // An unfinished line may have the CR of its ending already.
        if ((line == null ? input.available() - 1 : line.length()) > LONGEST_LINE_BYTES) {
            throw new ProtocolException("a line is longer than " + LONGEST_LINE_BYTES + " bytes");
        }
        if (line == null) {
            return false;
        }
        if (missingWords > 0) {
            wordLength = length(line, "$", bytesLeft - Short.BYTES);
            bytesLeft -= wordLength;
        } else if (line.startsWith("*")) {
            missingWords = length(line, "*", MOST_WORDS);
            bytesLeft = LARGEST_REQUEST_BYTES;
        } else if (HTTP.matcher(line).lookingAt()) {
            // Otherwise any web page could make a browser post commands to loopback.
            throw new ProtocolException("this is a Redis-protocol server, and does not speak HTTP");
        } else {
            words = CacheInline.split(line);
        }
        return true;
    }

    private boolean readWord(Input input) throws ProtocolException {
        if (input.available() < wordLength + Short.BYTES) {
            return false;
        }
        words.add(new String(input.readBytes(wordLength), ISO_8859_1));
        if (input.readShort() != CRLF) {
            throw new ProtocolException("expected CRLF after a word of " + wordLength + " bytes");
        }
        wordLength = -1;
        missingWords--;
        return true;
    }

    private static int length(String line, String mark, int most) throws ProtocolException {
        int length = line.startsWith(mark) && LENGTH.matcher(line).matches() ? Integer.parseInt(line.substring(1)) : -1;
        if (length < 0 || length > most) {
            throw new ProtocolException("expected '" + mark + "' and a length from 0 to " + most + ", but got "
                    + CacheCommands.quote(line));
        }
        return length;
    }
}
