package io.tickloop.net.report;

import java.io.IOException;

/** The cause of an orderly close in which the handler never consumed the last bytes. */
public final class UnreadInput extends IOException {
    private static final long serialVersionUID = 1;

    public UnreadInput(int bytes) {
        this("The peer ended its stream, and the handler left the last " + bytes + (bytes == 1 ? " byte" : " bytes")
                + " of it unread");
    }

    UnreadInput(String message) {
        super(message);
    }
}
