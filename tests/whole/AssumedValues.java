// rule: -assumevalues class AssumedValues { static int level return 21..40; static boolean isVerbose() return false; }
// rule: -assumevalues class AssumedValues { static java.lang.String flavor() return "plain"; }
// rule: -assumenosideeffects class AssumedValues { static int counted(); }
// rule: -convertchecknotnull class AssumedValues { static void insist(java.lang.Object, java.lang.String); }
// gone: tooOld chatter unusedMessage
// stays: undecided counted
import static check.Check.*;

/** Assumptions that are true, so that the output prints the same. */
public class AssumedValues {
    static int level = opaque(30), calls;

    static boolean isVerbose() { return opaque(0) != 0; }

    static String flavor() { return opaque("plain"); }

    static int counted() { return calls += opaque(0); }

    static void insist(Object value, String message) {
        if (value == null) throw new NullPointerException(message);
    }

    public static void main(String[] args) {
        if (level < 21) show("tooOld");
        if (level >= 30) show("undecided");
        if (isVerbose()) show("chatter");
        show(flavor());
        counted();
        show(counted());
        try {
            insist(opaque(null), "unusedMessage");
        } catch (NullPointerException expected) {
            show("null");
        }
    }
}
