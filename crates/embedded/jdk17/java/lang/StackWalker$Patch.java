package java.lang;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.internal.cortado.Traces;

/** A walk takes the whole stack at once. Hidden frames are never shown. */
final class StackWalker$Patch {
    boolean retainClassRef;

    native boolean hasOption(StackWalker.Option option);

    public <T> T walk(Function<? super Stream<StackWalker.StackFrame>, ? extends T> function) {
        try (Stream<StackWalker.StackFrame> stream = frames().stream()) {
            return function.apply(stream);
        }
    }

    public void forEach(Consumer<? super StackWalker.StackFrame> action) {
        frames().forEach(Objects.requireNonNull(action));
    }

    public Class<?> getCallerClass() {
        if (!retainClassRef) {
            throw new UnsupportedOperationException("This stack walker does not have RETAIN_CLASS_REFERENCE access");
        }
        List<StackWalker.StackFrame> frames = frames();
        for (int i = 1; i < frames.size(); i++) {
            if (!isReflection(frames.get(i).getClassName())) {
                return frames.get(i).getDeclaringClass();
            }
        }
        throw new IllegalCallerException("no caller");
    }

    private List<StackWalker.StackFrame> frames() {
        boolean showsReflection =
                hasOption(StackWalker.Option.SHOW_REFLECT_FRAMES) || hasOption(StackWalker.Option.SHOW_HIDDEN_FRAMES);
        List<StackWalker.StackFrame> frames = new ArrayList<>();
        for (StackTraceElement element : Traces.elements(Traces.capture(true), null, true)) {
            boolean isOwn = frames.isEmpty() && StackTraceElement$Patch.owner(element) == StackWalker.class;
            if (!isOwn && (showsReflection || !isReflection(element.getClassName()))) {
                frames.add(new WalkedFrame(element, retainClassRef));
            }
        }
        return frames;
    }

    private static boolean isReflection(String className) {
        return className.equals("java.lang.reflect.Method")
                || className.equals("java.lang.reflect.Constructor")
                || className.startsWith("jdk.internal.reflect.");
    }
}
