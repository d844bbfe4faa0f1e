package android.media;

public class MediaMetadataRetriever {
    public native void release();
}
