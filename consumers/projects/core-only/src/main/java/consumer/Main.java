package consumer;

/** One dependency and no flags are enough for a loop. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Claims.check("the Java version", 17, Runtime.version().feature());
        Claims.checkBackendsFound("nio");
        Claims.checkLoopRunsOn("nio");
        Claims.check("JUnit is present", false, Claims.hasClass("org.junit.jupiter.api.Test"));
    }
}
