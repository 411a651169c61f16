package io.tickloop.examples;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.file.Path;

/** Starts and reaches the servers under test. */
final class Loopback {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private Loopback() {}

    static Process startExample(String name) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        return new ProcessBuilder(java, "-classpath", classPath, Main.class.getName(), name)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** The address of a server whose first line ends with its port. */
    static InetSocketAddress hinted(String hint) {
        return new InetSocketAddress(ANY_PORT.getAddress(), Integer.parseInt(hint.replaceAll(".*\\D", "")));
    }

    static Socket connect(SocketAddress address) throws IOException {
        var socket = new Socket();
        socket.setSoTimeout(30_000);
        socket.connect(address, 30_000);
        return socket;
    }
}
