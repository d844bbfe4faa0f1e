package java.time.zone;

import java.io.DataInputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.cortado.TimeZones;

/** Reads the rules from the executable. */
abstract class TzdbZoneRulesProvider$Patch extends ZoneRulesProvider {
    static final boolean REPLACES_CONSTRUCTORS = true;

    private final Map<String, Object> regionToRules = new ConcurrentHashMap<>();

    public TzdbZoneRulesProvider$Patch() {
        load(TimeZones.rules());
    }

    private native void load(DataInputStream rules);
}
