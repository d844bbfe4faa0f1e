package sun.util.calendar;

/** Makes calendars without reflection. */
abstract class CalendarSystem$Patch {
    public static CalendarSystem forName(String name) {
        return switch (name) {
            case "gregorian" -> CalendarSystem.getGregorianCalendar();
            case "julian" -> Julian.INSTANCE;
            case "japanese" -> Japanese.INSTANCE;
            default -> null;
        };
    }

    private static final class Julian {
        static final CalendarSystem INSTANCE = new JulianCalendar();
    }

    private static final class Japanese {
        static final CalendarSystem INSTANCE = LocalGregorianCalendar.getLocalGregorianCalendar("japanese");
    }
}
