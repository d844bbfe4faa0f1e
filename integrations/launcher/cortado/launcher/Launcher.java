package cortado.launcher;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Stands in for a process of cortado. Start-up is all its cost, so it has no lambdas and loads few classes. */
public final class Launcher {
    /** No file name is longer. The class path may be, and too long for the environment. */
    private static final int LONGEST_PROPERTY = 4096;

    private Launcher() {}

    /** Exits only on failure, like the tools that it replaces, so another program may call it. */
    public static void run(String tool, String[] arguments) {
        int status = 1;
        try {
            status = waitFor(start(tool, arguments));
        } catch (IOException error) {
            System.err.println("Error: cannot start cortado: " + error.getMessage());
        }
        if (status != 0) {
            System.exit(status);
        }
    }

    private static Process start(String tool, String[] arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(binary());
        // The binary then decodes the rest, and has the kernel end it with this thread.
        command.add("--from_launcher");
        command.add(tool);
        for (String argument : arguments) {
            command.add(percentEncoded(argument));
        }
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        Map<String, String> environment = builder.environment();
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("CORTADO_PROPERTIES", properties());
        return builder.start();
    }

    private static String binary() throws IOException {
        String chosen = System.getProperty("cortado.binary", System.getenv(Binary.VARIABLE));
        return chosen == null || chosen.isEmpty() ? Binary.unpacked().getPath() : chosen;
    }

    /** Rules may name any of them, as in {@code <java.home>}. Unlike arguments, the environment is hidden from other users. */
    private static String properties() {
        StringBuilder lines = new StringBuilder();
        for (String name : System.getProperties().stringPropertyNames()) {
            String line = name + "=" + System.getProperty(name);
            if (line.length() <= LONGEST_PROPERTY) {
                lines.append(percentEncoded(line)).append('\n');
            }
        }
        return lines.toString();
    }

    /** Only ASCII is sure to reach a process unchanged. */
    private static String percentEncoded(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        StringBuilder encoded = new StringBuilder();
        int copied = 0;
        for (int index = 0; index < bytes.length; index++) {
            // The bytes past ASCII are negative.
            if (bytes[index] < ' ' || bytes[index] == '%') {
                encoded.append(new String(bytes, copied, index - copied, StandardCharsets.US_ASCII)).append('%');
                encoded.append(Character.forDigit(bytes[index] >> 4 & 15, 16)).append(Character.forDigit(bytes[index] & 15, 16));
                copied = index + 1;
            }
        }
        return encoded.append(new String(bytes, copied, bytes.length - copied, StandardCharsets.US_ASCII)).toString();
    }

    private static int waitFor(Process process) {
        try {
            return process.waitFor();
        } catch (InterruptedException interruption) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new IllegalStateException("cortado was interrupted", interruption);
        }
    }
}
