package cortado.backports;

import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

final class Functions {
    @Of("java/util/function/Predicate")
    @Below(33)
    static <T> Predicate<T> not(Predicate<T> predicate) {
        return predicate.negate();
    }

    @Of("java/util/stream/Stream")
    @Below(34)
    static <T> Stream<T> ofNullable(T element) {
        return element == null ? Stream.empty() : Stream.of(element);
    }

    @Of("java/lang/ThreadLocal")
    @Below(26)
    static <T> ThreadLocal<T> withInitial(Supplier<? extends T> supplier) {
        return new SuppliedLocal<>(Objects.requireNonNull(supplier));
    }
}
