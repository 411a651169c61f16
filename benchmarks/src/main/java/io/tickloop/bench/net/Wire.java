package io.tickloop.bench.net;

import java.io.IOException;
import java.net.Socket;

/** What travels between a client and a server. A proxy's connection to its target is always plain. */
public enum Wire {
    PLAIN,
    TLS;

    /** A TLS client resumes its last session with the same server. */
    Client clientOn(Socket socket) throws IOException {
        return new Client(this == PLAIN ? socket : TlsClients.secure(socket));
    }
}
