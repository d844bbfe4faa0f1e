// gone: onlyCaller tinyGetter constantField writtenOnly neverWritten alwaysSeven deadBehindFlag NeverMade
// gone: SmallerMethods$Pair SmallerMethods$Unused (Ljava/util/BitSet;I)I abstractOnly idleText
// stays: lockedMethod effectFirst readField leftHalfrightHalf7 SmallerMethods$Escapes
import static check.Check.*;

import java.util.BitSet;

/** Each whole-program rewrite of methods and fields, where it must fire and where it must not. */
public class SmallerMethods {
    static boolean neverWritten;
    static int writtenOnly;

    static class NeverMade {}

    static class Holder {
        final int constantField;
        int readField;
        Holder(int value) { constantField = 3; readField = value; }
        int tinyGetter() { return readField; }
        synchronized int lockedMethod() { return readField; }
    }

    static class Loud {
        static { show("initialized"); }
        static int effectFirst(int value) { return value + 1; }
    }

    static final class Pair {
        final int left, right;
        Pair(int left, int right) { this.left = left; this.right = right; }
        int sum() { return left + right; }
    }

    static final class Escapes {
        final int value;
        Escapes(int value) { this.value = value; }
    }

    static final class Unused {
        final int[] data;
        Unused(int value) { data = new int[] {value}; }
    }

    abstract static class Base { abstract int abstractOnly(); }
    static class Only extends Base {
        int value = opaque(5);
        @Override int abstractOnly() { return value; }
    }

    static int alwaysSeven() { return 7; }

    static void deadBehindFlag() { show("never"); }

    static int onlyCaller(int count) {
        int sum = 0;
        for (int index = 0; index < count; index++) sum += index * alwaysSeven();
        return sum;
    }

    static int recursive(BitSet unused, int depth) {
        return depth == 0 ? 0 : recursive(null, depth - 1) + note("level", depth);
    }

    public static void main(String[] args) {
        Holder holder = opaque(new Holder(opaque(4)));
        writtenOnly = holder.tinyGetter() + holder.constantField;
        show(holder.tinyGetter() + holder.lockedMethod() + holder.constantField + alwaysSeven());
        if (neverWritten) deadBehindFlag();
        show(opaque((Object) holder) instanceof NeverMade);
        show(onlyCaller(opaque(10)));
        show(Loud.effectFirst(opaque(1)));
        show(new Pair(opaque(1), opaque(2)).sum());
        show(opaque(new Escapes(opaque(3))).value);
        new Unused(note("argument", 1));
        show(recursive(opaque(0) == 0 ? new BitSet() : null, opaque(2)));
        Base base = opaque(new Only());
        show(base.abstractOnly());
        new StringBuilder("idleText").append(opaque(1)).toString();
        show(new StringBuilder().append(opaque(1)).append("leftHalf").append("rightHalf").append(7).toString());
    }
}
