package io.tickloop.examples;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a command that somebody typed. Quotes keep a word together, and double quotes allow backslash escapes. */
final class CacheInline {
    // The quantifiers are possessive, so a long line neither backtracks nor fills the stack.
    private static final Pattern WORD = Pattern.compile(
            "\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'([^']*+)'|([^\\s\"']\\S*+)|\\z)(?!\\S)", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|.)", Pattern.DOTALL);

    private CacheInline() {}

    static List<String> split(String line) throws ProtocolException {
        List<String> words = new ArrayList<>();
        Matcher word = WORD.matcher(line);
        for (int at = 0; at < line.length(); at = word.end()) {
            if (!word.region(at, line.length()).lookingAt()) {
                throw new ProtocolException("unbalanced quotes in request");
            }
            if (word.group(1) != null) {
                words.add(ESCAPE.matcher(word.group(1)).replaceAll(CacheInline::unescape));
            } else if (word.group(2) != null) {
                words.add(word.group(2));
            } else if (word.group(3) != null) {
                words.add(word.group(3));
            }
        }
        return words;
    }

    private static String unescape(MatchResult escape) {
        String code = escape.group(1);
        return Matcher.quoteReplacement(
                switch (code) {
                    case "n" -> "\n";
                    case "r" -> "\r";
                    case "t" -> "\t";
                    case "b" -> "\b";
                    case "a" -> "\u0007";
                    default -> code.length() == 1 ? code : Character.toString(Integer.parseInt(code, 1, 3, 16));
                });
    }
}
