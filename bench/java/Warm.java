import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;

/** `Warm CLASS ROUNDS ARGUMENT...` runs a tool repeatedly in one JVM, and prints each round's wall and CPU seconds. */
public final class Warm {
    public static void main(String[] args) throws ReflectiveOperationException {
        Method main = Class.forName(args[0]).getMethod("main", String[].class);
        for (int round = Integer.parseInt(args[1]); round > 0; round--) {
            Duration cpu = cpuTime();
            long start = System.nanoTime();
            main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
            System.out.println("round " + (System.nanoTime() - start) / 1e9 + " " + cpuTime().minus(cpu).toMillis() / 1e3);
        }
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
