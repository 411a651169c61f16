package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Carries out the cache's commands, and words their replies. */
final class CacheCommands {
    private static final Duration LONGEST_LIFE = Duration.ofDays(100 * 365);
    private static final int LONGEST_QUOTE = 64;

    private final CacheStore store;

    /** A request that was well formed but wrong. It has changed nothing, and the client can go on. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message, null, false, false);
        }
    }

    CacheCommands(CacheStore store) {
        this.store = store;
    }

    String run(List<String> words) {
        try {
            return switch (words.get(0).toUpperCase(Locale.ROOT)) {
                case "PING" -> ping(expect(words, 1, 2, "PING [message]"));
                case "GET" -> bulk(store.get(expect(words, 2, 2, "GET key").get(1)));
                case "SET" -> set(expect(words, 3, Integer.MAX_VALUE, "SET key value [EX seconds | PX milliseconds]"));
                case "DEL" -> delete(expect(words, 2, Integer.MAX_VALUE, "DEL key [key ...]"));
                case "EXPIRE" -> expire(expect(words, 3, 3, "EXPIRE key seconds"));
                case "TTL" ->
                    integer(store.secondsLeft(expect(words, 2, 2, "TTL key").get(1)));
                default ->
                    throw new Refusal(
                            "unknown command " + quote(words.get(0)) + ", try PING, GET, SET, DEL, EXPIRE or TTL");
            };
        } catch (Refusal refusal) {
            return "-ERR " + refusal.getMessage() + "\r\n";
        }
    }

    private static String ping(List<String> words) {
        return words.size() == 1 ? "+PONG\r\n" : bulk(words.get(1));
    }

    private String set(List<String> words) throws Refusal {
        Duration life = null;
        if (words.size() > 3) {
            boolean seconds = words.get(3).equalsIgnoreCase("EX");
            if (words.size() != 5 || !(seconds || words.get(3).equalsIgnoreCase("PX"))) {
                throw new Refusal("syntax error, only EX seconds or PX milliseconds may follow the value");
            }
            life = life(words.get(4), seconds ? ChronoUnit.SECONDS : ChronoUnit.MILLIS);
            if (life.isZero()) {
                throw new Refusal("invalid expire time, it must be positive");
            }
        }
        store.put(words.get(1), words.get(2));
        if (life != null) {
            store.expire(words.get(1), life);
        }
        return "+OK\r\n";
    }

    private String delete(List<String> words) {
        int deleted = 0;
        for (String key : words.subList(1, words.size())) {
            deleted += store.remove(key) ? 1 : 0;
        }
        return integer(deleted);
    }

    private String expire(List<String> words) throws Refusal {
        return integer(store.expire(words.get(1), life(words.get(2), ChronoUnit.SECONDS)) ? 1 : 0);
    }

    /** A negative time counts as zero. */
    private static Duration life(String word, ChronoUnit unit) throws Refusal {
        try {
            Duration life = Duration.of(Math.max(0, Long.parseLong(word)), unit);
            if (life.compareTo(LONGEST_LIFE) > 0) {
                throw new Refusal("invalid expire time, it must be at most 100 years");
            }
            return life;
        } catch (NumberFormatException notANumber) {
            throw new Refusal("value is not an integer or out of range: " + quote(word));
        }
    }

    private static List<String> expect(List<String> words, int least, int most, String usage) throws Refusal {
        if (words.size() < least || words.size() > most) {
            throw new Refusal("wrong number of arguments, use " + usage);
        }
        return words;
    }

    private static String bulk(@Nullable String value) {
        return value == null ? "$-1\r\n" : "$" + value.length() + "\r\n" + value + "\r\n";
    }

    private static String integer(long value) {
        return ":" + value + "\r\n";
    }

    /** A client's word, for an error. A line break in it would otherwise end the error and forge a reply. */
    static String quote(String word) {
        String start = word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "..." : word;
        String text = Text.printable(new String(start.getBytes(ISO_8859_1), UTF_8));
        return "'" + new String(text.getBytes(UTF_8), ISO_8859_1) + "'";
    }
}
