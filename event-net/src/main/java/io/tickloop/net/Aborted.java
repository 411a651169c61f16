package io.tickloop.net;

import java.io.IOException;

/** The cause of a close that the program asked for, or that follows from another one. It is not news to report. */
final class Aborted extends IOException {
    private static final long serialVersionUID = 1;

    Aborted(String message) {
        super(message);
    }

    Aborted(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
