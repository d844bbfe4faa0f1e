package cortado.backports;

import android.content.ContentProviderClient;
import android.content.res.TypedArray;
import android.drm.DrmManagerClient;
import android.media.MediaDrm;
import android.media.MediaMetadataRetriever;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/** Classes of the platform that became AutoCloseable late. */
final class Closing {
    /** No verifier checks an interface, so the resource may not implement it. */
    @Of("java/lang/AutoCloseable")
    @Below(36)
    static void close(AutoCloseable resource) throws Throwable {
        if (resource instanceof AutoCloseable) {
            resource.close();
        } else if (resource instanceof ExecutorService) {
            awaitShutdown((ExecutorService) resource);
        } else {
            // By name, so that this verifies against a library without the classes below.
            Class<?> type = resource.getClass();
            String name = type.getName().equals("android.content.res.TypedArray") ? "recycle" : "release";
            try {
                type.getMethod(name, (Class<?>[]) null).invoke(resource, (Object[]) null);
            } catch (InvocationTargetException failure) {
                throw failure.getCause();
            } catch (NoSuchMethodException other) {
                resource.close();
            }
        }
    }

    @Of({
        "java/util/concurrent/ExecutorService",
        "java/util/concurrent/ScheduledExecutorService",
        "java/util/concurrent/AbstractExecutorService",
        "java/util/concurrent/ThreadPoolExecutor",
        "java/util/concurrent/ScheduledThreadPoolExecutor",
        "java/util/concurrent/ForkJoinPool",
    })
    @Below(36)
    static void close(ExecutorService executor) throws Exception {
        if (executor instanceof AutoCloseable) {
            ((AutoCloseable) executor).close();
        } else {
            awaitShutdown(executor);
        }
    }

    static void awaitShutdown(ExecutorService executor) {
        executor.shutdown();
        // The common pool ignores a shutdown, and never ends.
        if (executor instanceof ForkJoinPool && !executor.isShutdown()) {
            return;
        }
        boolean wasInterrupted = false;
        while (!executor.isTerminated()) {
            try {
                executor.awaitTermination(1, TimeUnit.DAYS);
            } catch (InterruptedException interruption) {
                if (!wasInterrupted) {
                    executor.shutdownNow();
                }
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Of("android/content/res/TypedArray")
    @Below(31)
    static void close(TypedArray resource) {
        resource.recycle();
    }

    @Of("android/content/ContentProviderClient")
    @Below(24)
    static void close(ContentProviderClient resource) {
        resource.release();
    }

    @Of("android/drm/DrmManagerClient")
    @Below(24)
    static void close(DrmManagerClient resource) {
        resource.release();
    }

    @Of("android/media/MediaDrm")
    @Below(28)
    static void close(MediaDrm resource) {
        resource.release();
    }

    @Of("android/media/MediaMetadataRetriever")
    @Below(29)
    static void close(MediaMetadataRetriever resource) {
        resource.release();
    }
}
