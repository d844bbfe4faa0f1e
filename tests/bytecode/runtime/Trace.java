package bytecode.runtime;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/** Visible effects for generated code. A copy goes into every generated program. */
public final class Trace {
    private static long checksum;

    private Trace() {}

    public static void note(int value) {
        System.out.print(value + " ");
    }

    public static void show(Object value) {
        System.out.print(value + " ");
    }

    public static void failIfEqual(int a, int b) {
        if (a == b) throw new IllegalStateException();
    }

    public static void mix(long value) {
        checksum = Long.rotateLeft(checksum, 7) * 0x9e3779b97f4a7c15L + value;
    }

    /**
     * Mixes in the exception's class, and the line at which generated code met it. Where the output is going to be
     * retraced, the frames of the program are printed instead of that line.
     */
    public static void caught(Throwable thrown) {
        mix(thrown.getClass().getName().hashCode());
        if (System.getProperty("retraced") != null) {
            System.out.println();
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (frame.getModuleName() == null) System.out.println("\tat " + frame);
            }
            return;
        }
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().contains(".")) continue;
            mix(frame.getLineNumber());
            return;
        }
    }

    public static void returned(Object value, String call) {
        System.out.println(call + " = " + value + takeChecksum());
    }

    /** A class that the JVM rejects ends the program: the input must never be such a class. */
    public static void threw(Throwable thrown, String call) throws Throwable {
        if (thrown instanceof VerifyError || thrown instanceof ClassFormatError) throw thrown;
        caught(thrown);
        System.out.println(call + " threw " + thrown.getClass().getName() + takeChecksum());
    }

    private static String takeChecksum() {
        String text = checksum == 0 ? "" : " #" + Long.toHexString(checksum);
        checksum = 0;
        return text;
    }

    /** Bootstraps a dynamic constant to its last argument, or throws if there is none. */
    public static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        show("resolving " + name);
        return arguments[arguments.length - 1];
    }

    /** Bootstraps a call site that describes its static arguments. */
    public static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
        show("linking " + name);
        return new ConstantCallSite(MethodHandles.constant(String.class, Arrays.toString(arguments)));
    }
}
