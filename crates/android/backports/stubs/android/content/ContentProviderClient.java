package android.content;

public class ContentProviderClient {
    public native void release();
}
