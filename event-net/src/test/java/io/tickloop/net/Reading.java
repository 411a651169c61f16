package io.tickloop.net;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** What a peer really got: the bytes, and the exception if the stream did not end cleanly. */
@SuppressWarnings("ArrayRecordComponent")
record Reading(byte[] bytes, IOException failure) {
    interface Pace {
        void afterRead(int total) throws Exception;
    }

    static Reading toTheEnd(InputStream stream) throws Exception {
        return toTheEnd(stream, 64 << 10, total -> {});
    }

    static Reading toTheEnd(InputStream stream, int piece, Pace pace) throws Exception {
        var all = new ByteArrayOutputStream();
        byte[] buffer = new byte[piece];
        while (true) {
            int count;
            try {
                count = stream.read(buffer);
            } catch (IOException failure) {
                return new Reading(all.toByteArray(), failure);
            }
            if (count < 0) {
                return new Reading(all.toByteArray(), null);
            }
            all.write(buffer, 0, count);
            pace.afterRead(all.size());
        }
    }
}
