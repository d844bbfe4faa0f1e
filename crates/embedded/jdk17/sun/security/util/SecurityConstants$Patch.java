package sun.security.util;

/** No permission is ever checked, and those for sockets would reach the network's classes. */
final class SecurityConstants$Patch {
    public static final String PROVIDER_VER = "17";
    public static final java.security.AllPermission ALL_PERMISSION = new java.security.AllPermission();
}
