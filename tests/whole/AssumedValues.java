// rule: -assumevalues class AssumedValues { static int level return 21..40; static boolean isVerbose() return false; }
// rule: -assumevalues class AssumedValues { static java.lang.String flavor() return "plain"; }
// rule: -assumenosideeffects class AssumedValues { static int counted(); }
// rule: -convertchecknotnull class AssumedValues { static void insist(java.lang.Object, java.lang.String); }
// rule: -assumevalues class AssumedValues { static boolean has(int = 1) return false; static int limit() return AssumedValues.LIMIT; }
// rule: -maximumremovedandroidloglevel 3 class AssumedValues { static void quiet(); }
// gone: tooOld chatter unusedMessage firstFeature overLimit droppedLog guardedLog
// stays: undecided counted secondFeature keptWarning keptElsewhere
import static check.Check.*;

import android.util.Log;

/** Assumptions that are true, so that the output prints the same. */
public class AssumedValues {
    static int level = opaque(30), calls;

    static boolean isVerbose() { return opaque(0) != 0; }

    static String flavor() { return opaque("plain"); }

    static final int LIMIT = 9;

    static int limit() { return opaque(LIMIT); }

    static boolean has(int feature) { return opaque(feature) == 2; }

    static void quiet() {
        Log.d("droppedLog");
        if (Log.isLoggable("tag", 3)) Log.w("guardedLog");
        Log.w("keptWarning");
    }

    static int counted() { return calls += opaque(0); }

    static void insist(Object value, String message) {
        if (value == null) throw new NullPointerException(message);
    }

    public static void main(String[] args) {
        if (level < 21) show("tooOld");
        if (level >= 30) show("undecided");
        if (isVerbose()) show("chatter");
        show(flavor());
        if (has(1)) show("firstFeature");
        if (has(2)) show("secondFeature");
        if (limit() > 9) show("overLimit");
        quiet();
        Log.d("keptElsewhere");
        counted();
        show(counted());
        try {
            insist(opaque(null), "unusedMessage");
        } catch (NullPointerException expected) {
            show("null");
        }
    }
}
