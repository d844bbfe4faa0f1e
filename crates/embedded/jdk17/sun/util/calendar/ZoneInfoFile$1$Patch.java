package sun.util.calendar;

/** The action in ZoneInfoFile's initializer that reads the rules from the JDK's folder. */
final class ZoneInfoFile$1$Patch {
    public Void run() {
        ZoneInfoFile$Patch.loadFromExecutable();
        return null;
    }
}
