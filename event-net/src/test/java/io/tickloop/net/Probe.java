package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A handler that records its callbacks, checks their order and thread, and does what a test tells it to. */
final class Probe implements ConnectionHandler {
    interface Action {
        void run(Connection connection) throws Exception;
    }

    final List<String> calls = Collections.synchronizedList(new ArrayList<>());
    final List<String> violations = new CopyOnWriteArrayList<>();
    final ByteArrayOutputStream received = new ByteArrayOutputStream();
    final CompletableFuture<Connection> opened = new CompletableFuture<>();
    final CompletableFuture<Connection> ended = new CompletableFuture<>();
    final CompletableFuture<Throwable> closed = new CompletableFuture<>();
    volatile long closedAt;

    private volatile Action open = connection -> {};
    private volatile Action data = this::collect;
    private volatile Action end = Connection::close;
    private volatile Action writable = connection -> {};
    private boolean inCallback;

    Probe whenOpen(Action action) {
        open = action;
        return this;
    }

    Probe whenData(Action action) {
        data = action;
        return this;
    }

    Probe whenEnd(Action action) {
        end = action;
        return this;
    }

    /** Leaves the peer's end to the default method, and not to a plain {@code close()}. */
    Probe withDefaultEnd() {
        ConnectionHandler plain = connection -> {};
        return whenEnd(plain::onEnd);
    }

    Probe whenWritable(Action action) {
        writable = action;
        return this;
    }

    void collect(Connection connection) {
        received.writeBytes(connection.input().readBytes(connection.input().available()));
    }

    String text() {
        return received.toString(UTF_8);
    }

    private void call(String name, Connection connection, Action action) throws Exception {
        if (closed.isDone()
                || inCallback
                || !connection.base().isLoopThread()
                || name.equals("open") == opened.isDone()
                || (ended.isDone() && !name.equals("writable"))) {
            violations.add(name + " after " + calls);
        }
        calls.add(name);
        inCallback = true;
        try {
            action.run(connection);
        } finally {
            inCallback = false;
        }
    }

    @Override
    public void onOpen(Connection connection) throws Exception {
        call("open", connection, open);
        opened.complete(connection);
    }

    @Override
    public void onSecure(Connection connection) throws Exception {
        call("secure", connection, secured -> {});
    }

    @Override
    public void onData(Connection connection) throws Exception {
        call("data", connection, data);
    }

    @Override
    public void onEnd(Connection connection) throws Exception {
        call("end", connection, end);
        ended.complete(connection);
    }

    @Override
    public void onWritable(Connection connection) throws Exception {
        call("writable", connection, writable);
    }

    @Override
    public void onClose(Connection connection, Throwable cause) {
        if (closed.isDone() || inCallback) {
            violations.add("close after " + calls);
        }
        calls.add("close");
        closedAt = connection.base().now();
        closed.complete(cause);
    }
}
