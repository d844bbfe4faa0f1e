package javax.security.auth;

import java.security.AccessControlContext;
import java.security.Contexts;

@SuppressWarnings("removal")
final class Subject$Patch {
    private static AccessControlContext createContext(Subject subject, AccessControlContext base) {
        Contexts.beginTracking();
        return new AccessControlContext(base, subject == null ? null : new SubjectDomainCombiner(subject));
    }
}
