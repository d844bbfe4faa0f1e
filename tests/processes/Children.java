import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Child processes, their handles, and signals. */
public class Children {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("children").toRealPath();
        streams(folder);
        failures(folder);
        handles();
        signals();
        Files.delete(folder);
    }

    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    static String finish(Process child) throws Exception {
        String output = new String(child.getInputStream().readAllBytes()).strip();
        String errors = new String(child.getErrorStream().readAllBytes()).strip();
        return "[" + output + "] [" + errors + "] " + child.waitFor();
    }

    static void streams(Path folder) throws Exception {
        Process child = shell("read line; echo \"$line\"; echo problem >&2; exit 3").start();
        child.getOutputStream().write("typed\n".getBytes());
        child.getOutputStream().close();
        System.out.println(finish(child));
        System.out.println(finish(shell("echo one; echo two >&2").redirectErrorStream(true).start()));
        System.out.println(finish(new ProcessBuilder("sh", "-c", "printf '<%s>' \"$@\"", "sh", "", "é b", "").start()));

        ProcessBuilder builder = shell("echo \"$ONLY $HOME\"; pwd").directory(folder.toFile());
        builder.environment().clear();
        builder.environment().put("ONLY", "this");
        System.out.println(finish(builder.start()).replace(folder.toString(), "FOLDER"));

        File log = folder.resolve("log").toFile();
        shell("echo first").redirectOutput(log).start().waitFor();
        shell("echo second").redirectOutput(ProcessBuilder.Redirect.appendTo(log)).start().waitFor();
        List<Process> pipeline = ProcessBuilder.startPipeline(
                List.of(new ProcessBuilder("cat").redirectInput(log), new ProcessBuilder("tr", "a-z\\n", "A-Z ")));
        System.out.println(finish(pipeline.get(1)) + " " + log.delete());
        shell("echo inherited").inheritIO().start().waitFor();

        // The runtime ignores this signal, and its children must not.
        System.out.println(finish(shell("kill -PIPE $$; echo survived").start()));
    }

    static void failures(Path folder) throws Exception {
        Path plain = Files.writeString(folder.resolve("plain"), "echo never");
        for (ProcessBuilder builder : List.of(
                new ProcessBuilder("no such program"),
                new ProcessBuilder(plain.toString()),
                new ProcessBuilder(folder.toString()),
                shell("true").directory(folder.resolve("missing").toFile()))) {
            try {
                System.out.println(finish(builder.start()));
            } catch (IOException e) {
                // Updates of the JDK word the start of this differently.
                System.out.println(e.getMessage().replaceAll("(?s).*(No such file or directory|Permission denied).*", "$1"));
            }
        }
        Files.delete(plain);
    }

    static void handles() throws Exception {
        Process child = shell("echo ready; read line").start();
        child.getInputStream().read();
        ProcessHandle handle = child.toHandle();
        ProcessHandle.Info info = handle.info();
        System.out.println(handle.isAlive() + " " + child.waitFor(1, TimeUnit.MILLISECONDS));
        System.out.println(List.of(info.arguments().get()) + " " + info.command().get() + " " + info.user());
        System.out.println(info.startInstant().isPresent() + " " + info.totalCpuDuration().isPresent());
        System.out.println(handle.parent().get().pid() == ProcessHandle.current().pid());
        System.out.println(ProcessHandle.current().children().anyMatch(handle::equals));
        System.out.println(ProcessHandle.of(child.pid()).get().equals(handle));
        handle.destroy();
        System.out.println(child.onExit().get().exitValue() + " " + handle.isAlive() + " " + ProcessHandle.of(handle.pid()));

        Process stubborn = shell("trap '' TERM; echo ready; read line").start();
        stubborn.getInputStream().read();
        stubborn.toHandle().destroyForcibly();
        System.out.println(stubborn.waitFor());
    }

    static void signals() throws Exception {
        Semaphore arrived = new Semaphore(0);
        sun.misc.Signal signal = new sun.misc.Signal("USR1");
        sun.misc.SignalHandler handler = received -> {
            System.out.println("handled " + received + " " + received.getNumber());
            arrived.release();
        };
        System.out.println(sun.misc.Signal.handle(signal, handler) == sun.misc.SignalHandler.SIG_DFL);
        sun.misc.Signal.raise(signal);
        arrived.acquire();
        shell("kill -USR1 " + ProcessHandle.current().pid()).start();
        arrived.acquire();
        System.out.println(sun.misc.Signal.handle(signal, sun.misc.SignalHandler.SIG_IGN) == handler);
        for (String name : List.of("NONE", "KILL", "SEGV")) {
            try {
                sun.misc.Signal.handle(new sun.misc.Signal(name), handler);
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
