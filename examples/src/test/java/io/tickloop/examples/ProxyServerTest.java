package io.tickloop.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ProxyServerTest extends VirtualNetwork {
    private final List<String> log = new CopyOnWriteArrayList<>();

    private Listener proxyTo(SocketAddress target) throws IOException {
        return new ProxyServer(base, target, 10_000, log::add).open(socket("proxy"), null);
    }

    @Test
    void theJdksClientGetsThrough() throws Exception {
        HttpClient client =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        try (EventBase real = EventBase.create().start();
                Listener hello = HelloServer.open(real, Loopback.ANY_PORT, null);
                Listener proxy =
                        new ProxyServer(real, hello.address(), 1_000_000, log::add).open(Loopback.ANY_PORT, null)) {
            var request = HttpRequest.newBuilder(URI.create("http://" + Servers.hostAndPort(proxy)));
            assertEquals(
                    "Hello, world!\n",
                    client.send(request.build(), BodyHandlers.ofString()).body());
        }
    }

    @Test
    void clientsShareTheRateAndMayHalfClose() throws IOException {
        Listener proxy = proxyTo(
                EchoServer.open(base, socket("echo"), EchoServer.IDLE, () -> {}).address());
        List<Client> clients = List.of(new Client(proxy), new Client(proxy));
        String sent = "0123456789".repeat(10_000);
        for (Client client : clients) {
            client.send(sent);
            client.connection.shutdownOutput();
        }
        pass(Duration.ofSeconds(10));
        List<String> firstHalves = clients.stream().map(Client::news).toList();
        pass(Duration.ofSeconds(11));
        for (int i = 0; i < clients.size(); i++) {
            assertEquals(50_000, (double) firstHalves.get(i).length(), 2000);
            assertEquals(sent, firstHalves.get(i) + clients.get(i).news());
            assertTrue(clients.get(i).closed);
        }
        assertEquals(List.of(), log);
    }

    @Test
    void repliesAreLimitedToo() throws IOException {
        Listener cache = CacheServer.open(base, socket("cache"));
        new Client(cache).ask("SET a " + "v".repeat(60_000) + "\n");
        var client = new Client(proxyTo(cache.address()));
        client.send("GET a\n");
        pass(Duration.ofSeconds(3));
        assertEquals(31_000, (double) client.news().length(), 1000);
    }

    @Test
    void aTargetThatIsDownGetsOneLine() throws IOException {
        var client = new Client(proxyTo(socket("nobody")));
        assertEquals("", client.ask("hello"));
        assertTrue(client.closed);
        assertEquals(1, log.size());
        assertTrue(log.get(0).matches("Dropped .*Cannot connect to .*nobody.*"), log::toString);
    }
}
