package io.tickloop.testkit;

import static io.tickloop.testkit.Report.READ;
import static io.tickloop.testkit.Report.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of socket, through its life. */
abstract class BackendSocketCases extends BackendCases {

    BackendSocketCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.SOCKETS)
    void acceptingCountsAsReading() throws IOException {
        ServerSocketChannel server = channels.server();
        SuiteWatch watch = watch(server, READ);
        expectQuiet();
        channels.socket().connect(server.getLocalAddress());
        expect(watch, READ);
        channels.accept(server);
        expectQuiet();
    }

    @Test
    @Checks(Rule.SOCKETS)
    void connectingCountsAsWritingAndTheWatchOutlivesIt() throws IOException {
        SocketChannel socket = channels.socket();
        socket.connect(channels.server().getLocalAddress());
        SuiteWatch watch = watch(socket, WRITE);
        expect(watch, WRITE);
        assertTrue(socket.finishConnect());
        expectNow(watch, WRITE);
    }

    @Test
    @Checks(Rule.CONNECTING)
    void dataThatPrecedesFinishConnectIsReportedAfterIt() throws IOException {
        ServerSocketChannel server = channels.server();
        SocketChannel socket = channels.socket();
        assumeTrue(!socket.connect(server.getLocalAddress()), "the connect finished at once");
        channels.accept(server).write(ByteBuffer.allocate(1));
        SuiteWatch watch = watch(socket, READ, WRITE);
        expect(watch, WRITE);
        assertTrue(socket.finishConnect());
        SuiteChannels.awaitKernel(socket, SelectionKey.OP_READ);
        expectNow(watch, READ, WRITE);
    }

    @Test
    @Checks(Rule.ERRORS)
    void aRefusedConnectCountsAsAllThatIsWanted() throws IOException {
        SocketChannel socket = channels.socket().bind(SuiteChannels.anyLoopbackPort());
        ServerSocketChannel gone = channels.server();
        SocketAddress address = gone.getLocalAddress();
        gone.close();
        try {
            socket.connect(address);
        } catch (ConnectException refused) {
            abort("the connect was refused at once");
        }
        expect(watch(socket, READ, WRITE), READ, WRITE);
        assertThrows(ConnectException.class, socket::finishConnect);
    }

    @Test
    @Checks(Rule.ERRORS)
    void aResetCountsAsAllThatIsWanted() throws IOException {
        SuiteChannels.Connection connection = channels.connection();
        SuiteWatch watch = watch(connection.near(), READ);
        SuiteChannels.reset(connection.far());
        expect(watch, READ);
        expectNow(watch(watch, WRITE), WRITE);
        expectNow(watch(watch, READ, WRITE), READ, WRITE);
        unwatch(watch);
        expectQuiet();
    }

    @Test
    @Checks(Rule.SOCKETS)
    void theEndOfTheStreamIsReadable() throws IOException {
        SuiteChannels.Connection connection = channels.connection();
        SuiteWatch watch = watch(connection.near(), READ);
        connection.far().shutdownOutput();
        expect(watch, READ);
        assertEquals(-1, SuiteChannels.read(connection.near()));
    }

    @Test
    @Checks(Rule.SOCKETS)
    void watchesUnixSockets(@TempDir Path directory) throws IOException {
        ServerSocketChannel server = channels.unixServer(directory.resolve("s"));
        SuiteChannels.Connection connection = channels.connectionTo(server);
        SuiteWatch reader = watch(connection.near(), READ);
        SuiteWatch acceptor = watch(server, READ);
        SuiteChannels.send(connection.far(), connection.near());
        expectNow(reader, READ);
        SuiteChannels.read(connection.near());
        try (SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
            assertTrue(client.isConnected());
            expect(acceptor, READ);
        }
    }

    @Test
    @Checks(Rule.SOCKETS)
    void watchesDatagramSocketsThroughADisconnect() throws IOException {
        DatagramChannel receiver = channels.datagram().bind(SuiteChannels.anyLoopbackPort());
        DatagramChannel sender = channels.datagram().connect(receiver.getLocalAddress());
        SuiteWatch watch = watch(receiver, READ);
        expectQuiet();
        receiver.connect(sender.getLocalAddress()).disconnect();
        sender.write(ByteBuffer.allocate(1));
        expect(watch, READ);
    }
}
