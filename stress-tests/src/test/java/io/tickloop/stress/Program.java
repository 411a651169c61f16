package io.tickloop.stress;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The end of a program that ran in a JVM of its own, in a folder of the build directory. */
record Program(int exitCode, String output) {
    static Program run(String folder, String flags, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        Path directory = Files.createDirectories(Path.of(System.getProperty("build.directory"), folder));
        Path log = directory.resolve("output.txt");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of((System.getProperty("native.flags") + " " + flags).split(" ")));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            return new Program(process.waitFor(), Files.readString(log));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
