package android.drm;

public class DrmManagerClient {
    public native void release();
}
