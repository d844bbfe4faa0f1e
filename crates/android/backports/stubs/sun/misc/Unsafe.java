package sun.misc;

public class Unsafe {
    public native boolean compareAndSwapObject(Object object, long offset, Object expected, Object value);

    public native Object getObjectVolatile(Object object, long offset);
}
