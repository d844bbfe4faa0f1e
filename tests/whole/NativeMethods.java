// stays: NativeMethods$Binding boundByName (ILjava/lang/String;LNativeMethods$Argument;)I
import static check.Check.*;

/** A native method binds by its class, name and descriptor, which the error for a missing symbol shows. */
public class NativeMethods {
    static class Argument {}
    static class Parent { int virtual() { return 1; } }
    static class Binding extends Parent {
        static native int boundByName(int constant, String unused, Argument argument);
        @Override
        native int virtual();
    }

    public static void main(String[] args) {
        try {
            Binding.boundByName(1, null, null);
        } catch (UnsatisfiedLinkError e) {
            show(e.getMessage());
        }
        for (Parent each : new Parent[] {new Parent(), new Binding()}) attempt(() -> show(each.virtual()));
    }
}
