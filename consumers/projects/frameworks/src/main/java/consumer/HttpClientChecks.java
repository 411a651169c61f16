package consumer;

import static consumer.Claims.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import io.tickloop.netty.TickloopTimer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.asynchttpclient.AsyncCompletionHandlerBase;
import org.asynchttpclient.AsyncHttpClient;

final class HttpClientChecks {
    private HttpClientChecks() {}

    static void run() throws Exception {
        var timer = new TickloopTimer();
        try (EventBase server = EventBase.create().start();
                AsyncHttpClient client = HttpClients.on(timer)) {
            var anyPort = new InetSocketAddress("127.0.0.1", 0);
            var listener = Listener.open(server, anyPort, ConnectionOptions.defaults(), () -> HttpClientChecks::serve);
            String root = "http://127.0.0.1:" + ((InetSocketAddress) listener.address()).getPort();

            check(
                    "AsyncHttpClient: a reply in time",
                    "hello",
                    client.prepareGet(root + "/hello").execute().get().getResponseBody());

            var failed = new CompletableFuture<String>();
            client.prepareGet(root + "/never")
                    .setRequestTimeout(Duration.ofMillis(100))
                    .execute(new AsyncCompletionHandlerBase() {
                        @Override
                        public void onThrowable(Throwable failure) {
                            failed.complete(failure.getClass().getName()
                                    + (timer.base().isLoopThread() ? " on the loop" : " elsewhere"));
                        }
                    });
            check("AsyncHttpClient: no reply", TimeoutException.class.getName() + " on the loop", failed.get());
        }
        var later = new CompletableFuture<Boolean>();
        timer.newTimeout(timeout -> later.complete(true), 0, TimeUnit.SECONDS);
        check("AsyncHttpClient: the timer outlives the client", true, later.get());
        timer.stop();
    }

    /** Answers only one path. */
    private static void serve(Connection connection) {
        for (String line; (line = connection.input().readLine(UTF_8)) != null; ) {
            if (line.startsWith("GET /hello ")) {
                connection.write("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello".getBytes(UTF_8));
            }
        }
    }
}
