package io.tickloop.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.tickloop.EventBase;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HelloServerTest extends VirtualNetwork {
    private static final String GET = "GET / HTTP/1.1\r\nHost: a\r\n";

    @Test
    void theJdksClientIsServedOnOneConnection() throws Exception {
        HttpClient client =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        try (EventBase real = EventBase.create().start();
                Listener server = HelloServer.open(real, Loopback.ANY_PORT, null)) {
            var request = HttpRequest.newBuilder(URI.create("http://" + Servers.hostAndPort(server) + "/any?thing"));
            for (String method : List.of("GET", "HEAD", "GET")) {
                HttpResponse<String> response = client.send(
                        request.method(method, BodyPublishers.noBody()).build(), BodyHandlers.ofString());
                assertEquals(200, response.statusCode());
                assertEquals(method.equals("GET") ? "Hello, world!\n" : "", response.body());
            }
            assertEquals(1, server.connections().size());
            request.POST(BodyPublishers.ofString("body"));
            assertEquals(
                    405, client.send(request.build(), BodyHandlers.discarding()).statusCode());
        }
    }

    @Test
    void pipelinedRequestsMayBeCutAnywhere() throws IOException {
        var client = new Client(HelloServer.open(base, socket("http"), null));
        var responses = new StringBuilder();
        (GET + "\r\n\r\nGET / HTTP/1.1\nhOsT:a\n\n")
                .chars()
                .forEach(next -> responses.append(client.ask(Character.toString(next))));
        assertEquals(List.of("200", "200"), statuses(responses.toString()));
        assertEquals(3000, statuses(client.ask((GET + "\r\n").repeat(3000))).size());
        assertFalse(client.closed);
        pass(Duration.ofSeconds(31));
        assertTrue(client.closed);
    }

    static List<Arguments> lastRequests() {
        return List.of(
                arguments("200", "GET / HTTP/1.0\r\n\r\n"),
                arguments("200", GET + "connection: TE, Close\r\n\r\n"),
                arguments("200", GET + "Content-Length: 27\r\n\r\n"),
                arguments("200", GET + "Transfer-Encoding: chunked\r\n\r\n"),
                arguments("400", "hello\r\n"),
                arguments("400", "GET / HTTP/1.1\r\n\r\n"),
                arguments("400", GET + "Host: b\r\n\r\n"),
                arguments("400", GET + "Content-Length : 27\r\n\r\n"),
                arguments("405", "PUT / HTTP/1.1\r\nHost: a\r\n\r\n"),
                arguments("431", GET + "A: b\r\n".repeat(HelloRequest.LONGEST_HEAD_BYTES)),
                arguments("431", "x".repeat(2_000_000)),
                arguments("505", "PRI * HTTP/2.0\r\n\r\n"));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("lastRequests")
    void nothingIsAnsweredAfterALastRequest(String status, String request) throws IOException {
        var client = new Client(HelloServer.open(base, socket("http"), null));
        String responses = client.ask(request + GET + "\r\n");
        assertEquals(List.of(status), statuses(responses));
        assertTrue(responses.contains("Connection: close\r\n"));
        assertTrue(client.closed);
    }

    private Client clientOfAFolder() throws IOException {
        Path site = Files.createDirectories(folder.resolve("site/inner")).getParent();
        Files.writeString(site.resolve("a b.txt"), "small");
        Files.writeString(site.resolve("inner/index.html"), "large".repeat(200_000));
        Path secret = Files.writeString(folder.resolve("secret"), "secret");
        Files.writeString(folder.resolve("site-secret"), "secret");
        Files.createSymbolicLink(site.resolve("link"), secret);
        Files.createSymbolicLink(site.resolve("up"), folder);
        return new Client(HelloServer.open(base, socket("http"), site));
    }

    private static String request(String method, String target) {
        return method + " " + target + " HTTP/1.1\r\nHost: a\r\n\r\n";
    }

    @Test
    void filesAreServedInTheOrderOfTheirRequests() throws IOException {
        String responses = clientOfAFolder()
                .ask(request("GET", "/inner/")
                        + request("HEAD", "/inner/index.html")
                        + request("GET", "/a%20b.txt?query")
                        + request("GET", "/"));

        assertEquals(
                "[text/html 1000000]" + "large".repeat(200_000)
                        + "[text/html 1000000][text/plain 5]small[text/plain 14]Hello, world!\n",
                responses.replaceAll("(?s)HTTP/1.1 200.*?Type: (\\S+)\r\nContent-Length: (\\d+)\r\n\r\n", "[$1 $2]"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/../secret",
                "/%2e%2e/secret",
                "/inner/..%2f..%2fsecret",
                "/../site-secret",
                "/../site/a%20b.txt",
                "/link",
                "/up/secret",
                "http://a/../secret",
                "/FOLDER/secret",
                "/%2FFOLDER/secret",
                "/%2FFOLDER/site/a%20b.txt",
                "secret",
                "/a%00",
                "/%",
                "mailto:a",
                "/missing"
            })
    void nothingOutsideTheFolderIsServed(String target) throws IOException {
        String response = clientOfAFolder().ask(request("GET", target.replace("FOLDER", folder.toString())));

        assertEquals(List.of("404"), statuses(response));
    }

    @Test
    void aMissingFolderIsNamed() {
        var refusal = assertThrows(
                IOException.class, () -> HelloServer.open(base, socket("http"), folder.resolve("nowhere")));
        assertTrue(refusal.getMessage().matches("There is no folder .*nowhere"));
    }

    private static List<String> statuses(String responses) {
        return responses
                .lines()
                .filter(line -> line.startsWith("HTTP/1.1 "))
                .map(line -> line.substring(9, 12))
                .toList();
    }
}
