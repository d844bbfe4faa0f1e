package java.util;

import jdk.internal.cortado.TimeZones;

final class TimeZone$Patch {
    private static String getSystemTimeZoneID(String javaHome) {
        return TimeZones.systemName();
    }

    private static String getSystemGMTOffsetID() {
        return TimeZones.offsetName();
    }
}
