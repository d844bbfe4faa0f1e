package android.util;

public class SparseArray<E> {
    public native void put(int key, E value);
}
