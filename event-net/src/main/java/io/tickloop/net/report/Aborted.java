package io.tickloop.net.report;

import java.io.IOException;

/** The cause of a close that the program asked for, or that follows from another one. It is not news to report. */
public final class Aborted extends IOException {
    private static final long serialVersionUID = 1;

    public Aborted(String message) {
        super(message);
    }

    public Aborted(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
