package consumer;

import static consumer.Claims.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickloop.EventBase;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;

final class JettyChecks {
    private JettyChecks() {}

    static void run() throws Exception {
        try (EventBase base = EventBase.create().start()) {
            Server server = JettyServers.on(base);
            var connector = new ServerConnector(server, 1, 1);
            connector.setHost("127.0.0.1");
            server.addConnector(connector);
            server.setHandler(new Handler.Abstract() {
                @Override
                public boolean handle(Request request, Response response, Callback callback) {
                    Content.Sink.write(response, true, "hello", callback);
                    return true;
                }
            });
            server.start();
            try (var client = new Socket("127.0.0.1", connector.getLocalPort())) {
                client.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
                String reply = new String(client.getInputStream().readAllBytes(), UTF_8);
                check("Jetty: a request is answered", true, reply.endsWith("\r\n\r\nhello"));
            }

            connector.setIdleTimeout(100);
            try (var client = new Socket("127.0.0.1", connector.getLocalPort())) {
                check(
                        "Jetty: what a silent client reads",
                        -1,
                        client.getInputStream().read());
            }
            CompletableFuture.runAsync(() -> {}, base).get(); // By then the loop has counted the timeout.
            check("Jetty: the loop timed that", true, base.statistics().timeouts() > 0);

            server.stop();
            check("Jetty: the server's stop closes the base", false, base.isClosed());
        }
    }
}
