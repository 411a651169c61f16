package io.tickloop.net.buffer;

/** The place in the output where STARTTLS begins. It has no bytes, and keeps later ones back until it is removed. */
public final class TlsStart extends Entry {
    @Override
    public long size() {
        return 0;
    }

    @Override
    public boolean isReady() {
        return false;
    }

    @Override
    void remove(int bytes, Buffers pool) {}
}
