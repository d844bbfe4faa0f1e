package cortado.backports;

import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

final class Optionals {
    @Of("java/util/Optional")
    @Below(33)
    static <T> boolean isEmpty(Optional<T> optional) {
        return !optional.isPresent();
    }

    @Of("java/util/Optional")
    @Below(33)
    static <T> T orElseThrow(Optional<T> optional) {
        return optional.get();
    }

    @Of("java/util/Optional")
    @Below(33)
    static <T> Stream<T> stream(Optional<T> optional) {
        return optional.isPresent() ? Stream.of(optional.get()) : Stream.empty();
    }

    @Of("java/util/Optional")
    @Below(33)
    static <T> void ifPresentOrElse(
            Optional<T> optional, Consumer<? super T> action, Runnable otherwise) {
        if (optional.isPresent()) {
            action.accept(optional.get());
        } else {
            otherwise.run();
        }
    }

    @Of("java/util/OptionalInt")
    @Below(33)
    static boolean isEmpty(OptionalInt optional) {
        return !optional.isPresent();
    }

    @Of("java/util/OptionalInt")
    @Below(33)
    static int orElseThrow(OptionalInt optional) {
        return optional.getAsInt();
    }

    @Of("java/util/OptionalInt")
    @Below(33)
    static IntStream stream(OptionalInt optional) {
        return optional.isPresent() ? IntStream.of(optional.getAsInt()) : IntStream.empty();
    }

    @Of("java/util/OptionalInt")
    @Below(33)
    static void ifPresentOrElse(OptionalInt optional, IntConsumer action, Runnable otherwise) {
        if (optional.isPresent()) {
            action.accept(optional.getAsInt());
        } else {
            otherwise.run();
        }
    }

    @Of("java/util/OptionalLong")
    @Below(33)
    static boolean isEmpty(OptionalLong optional) {
        return !optional.isPresent();
    }

    @Of("java/util/OptionalLong")
    @Below(33)
    static long orElseThrow(OptionalLong optional) {
        return optional.getAsLong();
    }

    @Of("java/util/OptionalLong")
    @Below(33)
    static LongStream stream(OptionalLong optional) {
        return optional.isPresent() ? LongStream.of(optional.getAsLong()) : LongStream.empty();
    }

    @Of("java/util/OptionalLong")
    @Below(33)
    static void ifPresentOrElse(OptionalLong optional, LongConsumer action, Runnable otherwise) {
        if (optional.isPresent()) {
            action.accept(optional.getAsLong());
        } else {
            otherwise.run();
        }
    }

    @Of("java/util/OptionalDouble")
    @Below(33)
    static boolean isEmpty(OptionalDouble optional) {
        return !optional.isPresent();
    }

    @Of("java/util/OptionalDouble")
    @Below(33)
    static double orElseThrow(OptionalDouble optional) {
        return optional.getAsDouble();
    }

    @Of("java/util/OptionalDouble")
    @Below(33)
    static DoubleStream stream(OptionalDouble optional) {
        return optional.isPresent() ? DoubleStream.of(optional.getAsDouble()) : DoubleStream.empty();
    }

    @Of("java/util/OptionalDouble")
    @Below(33)
    static void ifPresentOrElse(OptionalDouble optional, DoubleConsumer action, Runnable otherwise) {
        if (optional.isPresent()) {
            action.accept(optional.getAsDouble());
        } else {
            otherwise.run();
        }
    }

    @Of("java/util/Optional")
    @Below(33)
    static Optional<?> or(Optional<?> optional, Supplier<? extends Optional<?>> other) {
        Objects.requireNonNull(other);
        return optional.isPresent() ? optional : Objects.requireNonNull(other.get());
    }
}
