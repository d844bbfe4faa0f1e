import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Arrays;
import javax.security.auth.Subject;

/** What libraries ask of the security classes when no manager is installed. */
@SuppressWarnings("removal")
public class Subjects {
    static Subject current() {
        return Subject.getSubject(AccessController.getContext());
    }

    static class Callers extends SecurityManager {
        Object firstThree() {
            return Arrays.asList(getClassContext()).subList(0, 3);
        }
    }

    static class Between {
        static Object ask() {
            return new Callers().firstThree();
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(current() + " " + Between.ask());
        Subject subject = new Subject();
        Thread[] child = new Thread[1];
        AccessControlContext saved = Subject.doAs(subject, (PrivilegedAction<AccessControlContext>) () -> {
            System.out.println(current() == subject);
            System.out.println(Subject.doAs(null, (PrivilegedAction<Subject>) Subjects::current));
            child[0] = new Thread(() -> System.out.println("inherited " + (current() == subject)));
            return AccessController.getContext();
        });
        child[0].start();
        child[0].join();
        System.out.println(current());
        System.out.println(AccessController.doPrivileged((PrivilegedAction<Subject>) Subjects::current, saved) == subject);
    }
}
