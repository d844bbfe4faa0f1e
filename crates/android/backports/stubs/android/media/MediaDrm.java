package android.media;

public class MediaDrm {
    public native void release();
}
