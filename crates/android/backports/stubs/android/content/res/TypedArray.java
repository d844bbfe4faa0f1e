package android.content.res;

public class TypedArray {
    public native void recycle();
}
