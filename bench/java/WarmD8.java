import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;

/** `WarmD8 ROUNDS ARGUMENT...` runs D8 repeatedly in one JVM, and prints each round's wall and CPU seconds. */
public final class WarmD8 {
    public static void main(String[] args) throws ReflectiveOperationException {
        Method d8 = Class.forName("com.android.tools.r8.D8").getMethod("main", String[].class);
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            Duration cpu = cpuTime();
            long start = System.nanoTime();
            d8.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
            System.out.println("round " + (System.nanoTime() - start) / 1e9 + " " + cpuTime().minus(cpu).toMillis() / 1e3);
        }
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
