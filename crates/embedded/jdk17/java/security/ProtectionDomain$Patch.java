package java.security;

class ProtectionDomain$Patch {
    static {
        int none = 0;
    }

    /** There is no policy to consult. */
    private static boolean seeAllp() {
        return false;
    }

    private PermissionCollection mergePermissions() {
        return ((ProtectionDomain) (Object) this).getPermissions();
    }
}
