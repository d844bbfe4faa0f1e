package cortado.backports;

import java.util.function.Supplier;

public final class SuppliedLocal<T> extends ThreadLocal<T> {
    private final Supplier<? extends T> supplier;

    public SuppliedLocal(Supplier<? extends T> supplier) {
        this.supplier = supplier;
    }

    @Override
    protected T initialValue() {
        return supplier.get();
    }
}
