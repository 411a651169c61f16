package io.tickloop.core.signal;

import java.util.Locale;

/** What the system and the JDK do with each signal, by its name. */
final class SignalNames {
    private SignalNames() {}

    /** Gives each signal one name, since the JDK keeps a separate handler for each alias and loses track of them. */
    static String canonical(String typed) {
        String name = typed.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        return switch (name) {
            case "CLD" -> "CHLD";
            case "IOT" -> "ABRT";
            case "POLL" -> "IO";
            default -> name;
        };
    }

    /** HotSpot refuses some of these itself, but would hand over the others and then crash, hang or take them back. */
    static void checkWatchable(String name) {
        if (name.equals("KILL") || name.equals("STOP")) {
            throw new IllegalArgumentException("No process can catch SIG" + name + ": watch " + advice());
        }
        if (name.equals("CHLD")) {
            throw new IllegalArgumentException("The JDK resets the handler of SIGCHLD when it first starts a process:"
                    + " use Process.onExit() to learn that a child has ended");
        }
        if (isKeptByTheJvm(name)) {
            throw new IllegalArgumentException("The JVM keeps SIG" + name + " for itself: watch " + advice());
        }
    }

    private static boolean isKeptByTheJvm(String name) {
        return switch (name) {
            case "BUS", "FPE", "ILL", "SEGV" -> true; // Faults in compiled code.
            case "BREAK", "QUIT" -> true; // Thread dumps, on Windows and elsewhere.
            case "USR2" -> true; // Suspending a thread.
            case "PROF" -> true; // Flight Recorder's CPU-time sampler, from Java 25 on.
            case "IO" -> isBsd(); // Waking a thread that is blocked on a channel.
            case "TRAP" -> System.getProperty("os.arch", "").startsWith("ppc"); // Checks in compiled code.
            default -> false;
        };
    }

    /** Names signals that this system has, and that a program may watch. */
    static String advice() {
        return system().startsWith("Windows") ? "INT or TERM" : "TERM, INT, HUP or USR1";
    }

    /** What the system does with a signal that has no handler. */
    enum DefaultAction {
        IGNORE,
        SUSPEND,
        TERMINATE
    }

    static DefaultAction defaultAction(String name) {
        return switch (name) {
            case "CONT", "INFO", "URG", "WINCH" -> DefaultAction.IGNORE;
            case "TSTP", "TTIN", "TTOU" -> DefaultAction.SUSPEND;
            default -> DefaultAction.TERMINATE;
        };
    }

    private static boolean isBsd() {
        return system().startsWith("Mac") || system().endsWith("BSD");
    }

    private static String system() {
        return System.getProperty("os.name", "");
    }
}
