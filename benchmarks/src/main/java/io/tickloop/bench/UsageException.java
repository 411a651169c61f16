package io.tickloop.bench;

/** A mistake on the command line, which deserves a message and no stack trace. */
final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
        super(message);
    }
}
