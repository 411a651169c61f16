package io.tickloop.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.Listener;
import io.tickloop.net.PemFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxy with a certificate, and the client. */
@Timeout(60)
class TlsExamplesTest {
    private static final String PASSWORD = "only-for-this-run";

    @TempDir
    static Path folder;

    @AutoClose
    private final EventBase base = EventBase.create().start();

    @BeforeAll
    static void makeFiles() throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-alias", "key", "-keyalg", "EC", "-dname", "CN=test"));
        command.addAll(
                List.of("-ext", "san=ip:" + Loopback.ANY_PORT.getAddress().getHostAddress()));
        command.addAll(List.of("-keystore", folder.resolve("key.p12").toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> printed = keytool.inputReader().lines().toList();
        assertEquals(0, keytool.waitFor(), printed::toString);

        KeyStore store = KeyStore.getInstance(folder.resolve("key.p12").toFile(), PASSWORD.toCharArray());
        write("certificate.pem", "CERTIFICATE", store.getCertificate("key").getEncoded());
        write(
                "key.pem",
                "PRIVATE KEY",
                store.getKey("key", PASSWORD.toCharArray()).getEncoded());
    }

    private static void write(String name, String label, byte[] der) throws IOException {
        String encoded = Base64.getMimeEncoder().encodeToString(der);
        Files.writeString(
                folder.resolve(name), "-----BEGIN " + label + "-----\n" + encoded + "\n-----END " + label + "-----\n");
    }

    private static SSLContext trusting() throws IOException {
        return PemFiles.builder()
                .trust(folder.resolve("certificate.pem"))
                .load()
                .context();
    }

    private Listener openProxy() throws Exception {
        Listener hello = HelloServer.open(base, Loopback.ANY_PORT, null);
        return new ProxyServer(base, hello.address(), 1_000_000, line -> {})
                .open(
                        Loopback.ANY_PORT,
                        PemFiles.builder()
                                .certificate(folder.resolve("certificate.pem"), folder.resolve("key.pem"))
                                .load());
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void theJdksClientGetsThrough(String protocol) throws Exception {
        HttpClient client = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(trusting())
                .sslParameters(new SSLParameters(null, new String[] {protocol}))
                .build();
        var request = HttpRequest.newBuilder(URI.create("https://" + Servers.hostAndPort(openProxy())));
        HttpResponse<String> response = client.send(request.build(), BodyHandlers.ofString());
        assertEquals("Hello, world!\n", response.body());
        assertEquals(protocol, response.sslSession().orElseThrow().getProtocol());
    }

    @Test
    void theClientGetsAPageOnlyFromAServerThatItTrusts() throws Exception {
        Listener proxy = openProxy();
        var address = InetSocketAddress.createUnresolved(Servers.host(proxy), Servers.port(proxy));
        List<String> lines = new ArrayList<>();
        var refusal = assertThrows(IOException.class, () -> HttpsGet.get(address, SSLContext.getDefault(), lines::add));
        assertInstanceOf(SSLException.class, refusal.getCause());
        assertEquals(List.of(), lines);

        HttpsGet.get(address, trusting(), lines::add);
        assertEquals(List.of("Connected with TLSv1.3", "HTTP/1.1 200 OK"), lines.subList(0, 2));
        assertEquals("Hello, world!", lines.get(lines.size() - 1));
    }

    @ParameterizedTest
    @CsvSource({
        "proxy, certificate, missing.pem, There is no file",
        "proxy, certificate, certificate.pem, holds no private key",
        "proxy, key, key.pem, needs certificate=FILE",
        "https-get, trust, key.p12, openssl pkcs12"
    })
    void aBadFileIsExplained(String example, String setting, String name, String explanation) {
        String[] arguments = {example, "to=127.0.0.1:1", setting + "=" + folder.resolve(name)};

        String message =
                assertThrows(Exception.class, () -> Main.run(arguments)).getMessage();

        assertTrue(message.contains(explanation), message);
    }
}
