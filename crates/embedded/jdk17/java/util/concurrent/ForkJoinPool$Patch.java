package java.util.concurrent;

import java.security.AccessControlContext;
import java.security.Permission;

class ForkJoinPool$Patch {
    @SuppressWarnings("removal")
    static AccessControlContext contextWithPermissions(Permission... permissions) {
        return null;
    }
}
