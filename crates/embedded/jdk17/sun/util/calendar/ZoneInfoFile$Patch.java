package sun.util.calendar;

import java.io.DataInputStream;
import jdk.internal.cortado.TimeZones;

final class ZoneInfoFile$Patch {
    private static native void load(DataInputStream rules);

    static void loadFromExecutable() {
        load(TimeZones.rules());
    }
}
