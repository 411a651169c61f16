package consumer;

/** The backend outranks NIO, so a program gets it without naming it. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Claims.checkBackendsFound("pselect", "nio");
        Claims.checkLoopRunsOn("pselect");
    }
}
