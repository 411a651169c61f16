package io.tickloop.backend.posix;

import java.util.Optional;

/** The supported processors, with the part of Linux's binary interface in which they differ. */
public enum Architecture {
    /** Where {@code epoll_event} is packed. */
    X86_64(4),
    /** Where {@code epoll_event} is padded. */
    AARCH64(8);

    private final int epollDataOffset;

    Architecture(int epollDataOffset) {
        this.epollDataOffset = epollDataOffset;
    }

    /** {@return this JVM's architecture, which must be supported} */
    public static Architecture current() {
        return named(System.getProperty("os.arch")).orElseThrow();
    }

    static Optional<Architecture> named(String osArch) {
        return switch (osArch) {
            case "amd64", "x86_64" -> Optional.of(X86_64);
            case "aarch64" -> Optional.of(AARCH64);
            default -> Optional.empty();
        };
    }

    /** {@return the offset of {@code data}, the last member of {@code epoll_event}} */
    public int epollDataOffset() {
        return epollDataOffset;
    }
}
