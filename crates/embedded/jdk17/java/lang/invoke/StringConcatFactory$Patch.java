package java.lang.invoke;

import java.util.List;

/** For a program that calls the factory itself. */
final class StringConcatFactory$Patch {
    static {
        int none = 0;
    }

    private static MethodHandle generateMHInlineCopy(MethodType type, List<String> elements) {
        return MethodHandleImpl.concatenation(type, elements);
    }
}
