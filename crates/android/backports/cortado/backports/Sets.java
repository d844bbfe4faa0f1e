package cortado.backports;

import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

@Of("java/util/Set")
final class Sets {
    @Below(30)
    static <E> Set<E> of() {
        return Collections.unmodifiableSet(Collections.<E>emptySet());
    }

    @Below(30)
    static <E> Set<E> of(E a) {
        return of((E[]) new Object[] {a});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b) {
        return of((E[]) new Object[] {a, b});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c) {
        return of((E[]) new Object[] {a, b, c});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c, E d) {
        return of((E[]) new Object[] {a, b, c, d});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c, E d, E e) {
        return of((E[]) new Object[] {a, b, c, d, e});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c, E d, E e, E f) {
        return of((E[]) new Object[] {a, b, c, d, e, f});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g, E h) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g, h});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g, h, i});
    }

    @Below(30)
    static <E> Set<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i, E j) {
        return of((E[]) new Object[] {a, b, c, d, e, f, g, h, i, j});
    }

    @Below(30)
    static <E> Set<E> of(E[] elements) {
        Set<E> result = new HashSet<>();
        for (E element : elements) {
            if (!result.add(Objects.requireNonNull(element))) {
                throw new IllegalArgumentException("duplicate element: " + element);
            }
        }
        return Collections.unmodifiableSet(result);
    }

    @Below(31)
    static <E> Set<E> copyOf(Collection<? extends E> elements) {
        return of((E[]) new HashSet<>(elements).toArray());
    }
}
