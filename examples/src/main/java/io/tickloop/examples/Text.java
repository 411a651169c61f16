package io.tickloop.examples;

import java.util.regex.Pattern;

/** Makes what somebody sent or typed safe to show on one line. */
final class Text {
    /** What could start a line, steer a terminal or reorder text. Emoji and some scripts need the two joiners. */
    private static final Pattern NOT_TEXT = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\u200C\\u200D]]");

    private Text() {}

    static String printable(String text) {
        return NOT_TEXT.matcher(text).replaceAll("\uFFFD");
    }
}
