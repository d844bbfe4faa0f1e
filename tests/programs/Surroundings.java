import java.io.File;
import java.security.SecureRandom;
import java.time.*;
import java.util.*;

/** Clocks, time zones, the environment and the machine, which both runs share. */
public class Surroundings {
    static void clocks() throws InterruptedException {
        long nanos = System.nanoTime();
        long millis = System.currentTimeMillis();
        Thread.sleep(20);
        System.out.println((System.nanoTime() - nanos >= 20_000_000) + " " + (millis > 1_600_000_000_000L));
        System.out.println(Math.abs(Instant.now().toEpochMilli() - millis) < 600_000);
    }

    static void zones() {
        Instant summer = Instant.parse("2021-07-01T12:00:00Z");
        for (String name : new String[] {"Europe/London", "America/St_Johns", "Australia/Lord_Howe"}) {
            ZoneId zone = ZoneId.of(name);
            System.out.println(summer.atZone(zone) + " " + zone.getRules().nextTransition(summer));
            System.out.println(TimeZone.getTimeZone(name).getOffset(summer.toEpochMilli()));
        }
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone("PST"));
        calendar.setTime(Date.from(summer));
        System.out.println(calendar.get(Calendar.HOUR_OF_DAY) + " " + calendar.get(Calendar.DAY_OF_YEAR));
        System.out.println(summer.atZone(ZoneId.systemDefault()).getOffset());
    }

    static void machine() {
        for (String name : "os.name os.version user.name user.home path.separator java.io.tmpdir".split(" ")) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        System.out.println(new File(System.getProperty("user.dir")).isDirectory());
        ProcessHandle self = ProcessHandle.current();
        System.out.println(self.isAlive() + " " + new File("/proc/self/task/" + self.pid()).exists());
        System.out.println(ProcessHandle.of(self.pid()).get().equals(self) + " " + ProcessHandle.of(1 << 30));
        System.out.println(System.getenv("HOME") + " " + System.getenv("NO SUCH VARIABLE"));
        System.out.println(System.getenv().containsKey("PATH") + " " + System.console());
        try {
            System.loadLibrary("nosuchlibrary");
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage().contains("nosuchlibrary"));
        }
    }

    static void randomness() {
        byte[] bytes = new byte[600];
        new SecureRandom().nextBytes(bytes);
        System.out.println(Arrays.equals(bytes, 568, 600, new byte[32], 0, 32));
        System.out.println(UUID.randomUUID().equals(UUID.randomUUID()) + " " + UUID.randomUUID().version());
    }

    public static void main(String[] args) throws Exception {
        clocks();
        zones();
        machine();
        randomness();
    }
}
