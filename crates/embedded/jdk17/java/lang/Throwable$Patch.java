package java.lang;

import jdk.internal.cortado.Traces;

public class Throwable$Patch {
    /** The return addresses, as an {@code int[]}. */
    private transient Object backtrace;
    private String detailMessage;
    private StackTraceElement[] stackTrace;

    private static Throwable$Patch of(Throwable throwable) {
        return (Throwable$Patch) (Object) throwable;
    }

    private Throwable fillInStackTrace(int unused) {
        backtrace = Traces.capture(false);
        return (Throwable) (Object) this;
    }

    private native StackTraceElement[] getOurStackTrace();

    static StackTraceElement[] decodeTrace(Throwable throwable) {
        int[] addresses = (int[]) of(throwable).backtrace;
        return addresses == null ? new StackTraceElement[0] : Traces.elements(addresses, throwable, false);
    }

    // These run no code of a subclass.

    public static String detailMessage(Throwable throwable) {
        return of(throwable).detailMessage;
    }

    public static void setMessage(Throwable throwable, String message) {
        of(throwable).detailMessage = message;
    }

    public static void copyTrace(Throwable from, Throwable to) {
        of(to).stackTrace = of(from).getOurStackTrace().clone();
    }
}
