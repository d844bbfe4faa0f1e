package cortado.backports;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

@Of("java/util/List")
final class Lists {
    @Below(30)
    static <E> List<E> of() {
        return Collections.unmodifiableList(Collections.<E>emptyList());
    }

    @Below(30)
    static <E> List<E> of(E a) {
        return own(a);
    }

    @Below(30)
    static <E> List<E> of(E a, E b) {
        return own(a, b);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c) {
        return own(a, b, c);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c, E d) {
        return own(a, b, c, d);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c, E d, E e) {
        return own(a, b, c, d, e);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c, E d, E e, E f) {
        return own(a, b, c, d, e, f);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g) {
        return own(a, b, c, d, e, f, g);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h) {
        return own(a, b, c, d, e, f, g, h);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i) {
        return own(a, b, c, d, e, f, g, h, i);
    }

    @Below(30)
    static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i, E j) {
        return own(a, b, c, d, e, f, g, h, i, j);
    }

    @Below(30)
    static <E> List<E> of(E[] elements) {
        return own(Arrays.copyOf(elements, elements.length, Object[].class));
    }

    @Below(31)
    static <E> List<E> copyOf(Collection<? extends E> elements) {
        return of((E[]) elements.toArray());
    }

    /** No other code may hold the array. */
    static <E> List<E> own(Object... elements) {
        for (Object element : elements) {
            Objects.requireNonNull(element);
        }
        return Collections.unmodifiableList(Arrays.asList((E[]) elements));
    }
}
