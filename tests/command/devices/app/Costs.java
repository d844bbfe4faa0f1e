package app;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.IntSupplier;

/** What takes fewer bytes in DEX once it is arranged otherwise. */
public class Costs {
    static final char[] UNREAD = "never read".toCharArray();
    static final char[] HELD;
    static final WeakReference<char[]> WATCHER;

    static {
        char[] held = "weakly held".toCharArray();
        HELD = held;
        WATCHER = new WeakReference<>(held);
    }

    static int left(int depth, String text) {
        return depth == 0 ? text.length() : left(depth - 1, text + "l") + left(depth - 1, text);
    }

    static int right(String text, int depth) {
        return depth == 0 ? text.hashCode() : right(text + "r", depth - 1) - right(text, depth - 1);
    }

    static class Suppliers {
        static List<IntSupplier> of(String[] args, String text, StringBuilder more) {
            return java.util.Arrays.asList(() -> args.length, () -> text.length() + 1, () -> more.length() + 2);
        }
    }

    public static void main(String[] args) {
        String text = new String(WATCHER.get());
        System.out.println(left(args.length + 2, text) + " " + right(text, args.length + 2));
        for (IntSupplier supplier : Suppliers.of(args, text, new StringBuilder(text))) {
            System.out.println(supplier.getAsInt());
        }
    }
}
