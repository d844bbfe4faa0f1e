package app;

import android.annotation.TargetApi;
import android.os.Build;
import android.os.Gauge;
import java.time.Duration;
import sun.misc.Unsafe;

/** Code that only some devices can verify, each in a class that would otherwise be inlined away. */
public class Levels {
    @TargetApi(28)
    static class Marked {
        static int read() {
            return Gauge.read();
        }
    }

    static class Timed {
        static long minutes(int seconds) {
            return Duration.ofSeconds(seconds).toMinutes();
        }
    }

    static class Raw {
        static int pageSize(Unsafe unsafe) {
            return unsafe.pageSize();
        }
    }

    static Unsafe unsafe;

    public static void main(String[] args) {
        System.out.println(Build.VERSION.SDK_INT >= 19 ? "modern" : "ancient");
        System.out.println(Build.VERSION.SDK_INT >= 28 ? Marked.read() : "no gauge");
        System.out.println(Timed.minutes(args.length + 120));
        if (args.length > 0) {
            unsafe = Unsafe.getUnsafe();
            System.out.println(Raw.pageSize(unsafe));
        }
    }
}
