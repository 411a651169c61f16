package io.tickloop.core.support;

import io.tickloop.Event;
import java.util.Locale;

/** Users' text on its way in and out. */
public final class Text {
    private Text() {}

    /** A name as people type it, made comparable. */
    public static String normalise(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    public static String quote(String text) {
        return '"' + escape(text).replace("\"", "\\\"") + '"';
    }

    /** Keeps text from starting a new line of a log, or steering a terminal. */
    public static String escape(String text) {
        var escaped = new StringBuilder();
        text.chars().forEach(c -> {
            int type = Character.getType(c);
            boolean steers = type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR;
            escaped.append(steers ? String.format("\\u%04x", c) : Character.toString(c));
        });
        return escaped.toString();
    }

    /** Names the class in which a callback was written, without calling any of its code. */
    public static String origin(Object callback) {
        Object wrapped = callback instanceof Wrapper wrapper ? wrapper.wrapped() : null;
        return (wrapped == null ? callback : wrapped).getClass().getName().replaceFirst("\\$\\$Lambda.*", "");
    }

    public static String describe(Object eventOrTask) {
        return eventOrTask instanceof Event ? eventOrTask.toString() : "a task of " + origin(eventOrTask);
    }
}
