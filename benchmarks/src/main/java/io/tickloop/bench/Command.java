package io.tickloop.bench;

import java.io.IOException;

/** The body of a main method, which returns whether it succeeded. */
@FunctionalInterface
interface Command {
    boolean execute() throws IOException;

    /**
     * Returns the status to exit with. The exit has to be explicit, since a failed workload may leave threads behind.
     */
    static int run(Command command) {
        try {
            return command.execute() ? 0 : 1;
        } catch (UsageException mistake) {
            System.err.println(mistake.getMessage());
            return 2;
        } catch (Throwable failure) {
            failure.printStackTrace();
            return 1;
        }
    }
}
