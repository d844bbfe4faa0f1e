package sun.util.locale.provider;

class LocaleResources$Patch {
    public static void trace(String format, Object... parameters) {}
}
