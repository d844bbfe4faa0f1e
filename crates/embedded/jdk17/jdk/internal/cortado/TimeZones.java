package jdk.internal.cortado;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;

/** The JDK's time-zone rules, and the system's choice among them. */
public final class TimeZones {
    private TimeZones() {}

    public static DataInputStream rules() {
        return new DataInputStream(new ByteArrayInputStream(Intrinsics.jdkFile("/lib/tzdb.dat")));
    }

    /** Returns null if the system names no zone. */
    public static String systemName() {
        byte[] variable = Posix.variable(Platform.encode("TZ"));
        String name = variable == null || variable.length == 0 ? configuredName() : Platform.decode(variable);
        return name == null ? null : withoutPrefix(withoutPrefix(name, ":"), "posix/");
    }

    private static String withoutPrefix(String text, String prefix) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
    }

    private static String configuredName() {
        byte[] out = new byte[Posix.PATH_MAX];
        String link = Posix.name(out, Math.max(0, Posix.readLink(Platform.encode("/etc/localtime"), out)));
        int folder = link.indexOf("zoneinfo/");
        if (folder >= 0) {
            return link.substring(folder + "zoneinfo/".length());
        }
        int fd = Posix.open(Posix.AT_FDCWD, Platform.encode("/etc/timezone"), Posix.O_RDONLY, 0);
        if (fd >= 0) {
            String name = Posix.name(out, Math.max(0, Posix.read(fd, out, 0, out.length))).trim();
            Posix.close(fd);
            if (!name.isEmpty()) {
                return name;
            }
        }
        // A copy of a zone's file has no name, but its present offset is known.
        return Posix.zoneOffset() == 0 ? null : offsetName();
    }

    /** Such as GMT+05:30. */
    public static String offsetName() {
        int offset = Posix.zoneOffset() / 60;
        if (offset == 0) {
            return "GMT";
        }
        int hours = Math.abs(offset) / 60;
        int minutes = Math.abs(offset) % 60;
        return (offset < 0 ? "GMT-" : "GMT+") + hours / 10 + hours % 10 + ":" + minutes / 10 + minutes % 10;
    }
}
