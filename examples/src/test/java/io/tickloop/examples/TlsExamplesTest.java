package io.tickloop.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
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

/** The proxy with a key store, and the client. */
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
        Certificate certificate = store.getCertificate("key");
        String encoded = Base64.getMimeEncoder().encodeToString(certificate.getEncoded());
        Files.writeString(
                folder.resolve("certificate.pem"),
                "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n");
        store.deleteEntry("key");
        store.setCertificateEntry("certificate", certificate);
        try (OutputStream out = Files.newOutputStream(folder.resolve("keyless.p12"))) {
            store.store(out, PASSWORD.toCharArray());
        }
        Files.createFile(folder.resolve("empty"));
    }

    private Listener openProxy() throws Exception {
        Listener hello = HelloServer.open(base, Loopback.ANY_PORT, null);
        return new ProxyServer(base, hello.address(), 1_000_000, line -> {})
                .open(Loopback.ANY_PORT, TlsFiles.serving(folder.resolve("key.p12"), PASSWORD));
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void theJdksClientGetsThrough(String protocol) throws Exception {
        HttpClient client = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(TlsFiles.trusting(folder.resolve("certificate.pem")))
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

        HttpsGet.get(address, TlsFiles.trusting(folder.resolve("certificate.pem")), lines::add);
        assertEquals(List.of("Connected with TLSv1.3", "HTTP/1.1 200 OK"), lines.subList(0, 2));
        assertEquals("Hello, world!", lines.get(lines.size() - 1));
    }

    @ParameterizedTest
    @CsvSource({
        "key.p12, wrong, Wrong password",
        "key.p12, '', Wrong password",
        "missing.p12, any, There is no file",
        "., any, Cannot read",
        "certificate.pem, any, is not a PKCS12 file",
        "empty, any, is not a PKCS12 file",
        "keyless.p12, " + PASSWORD + ", holds no private key"
    })
    void aBadKeyStoreIsExplained(String name, String password, String explanation) {
        Path file = folder.resolve(name);
        String message = assertThrows(IOException.class, () -> TlsFiles.serving(file, password))
                .getMessage();
        assertTrue(message.contains(explanation) && message.contains(file.toString()), message);
    }

    @ParameterizedTest
    @CsvSource({"key.p12, is not a PEM file", "empty, holds no certificate"})
    void aBadFileOfCertificatesIsExplained(String name, String explanation) {
        var refusal = assertThrows(IOException.class, () -> TlsFiles.trusting(folder.resolve(name)));
        assertTrue(refusal.getMessage().contains(explanation), refusal::getMessage);
    }
}
