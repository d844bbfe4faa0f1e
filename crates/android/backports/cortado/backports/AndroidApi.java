package cortado.backports;

import android.os.Build;
import android.util.SparseArray;

final class AndroidApi {
    /** Stands for the field. */
    @Of("android/os/Build$VERSION")
    @Below(36)
    static int SDK_INT_FULL() {
        return Build.VERSION.SDK_INT < 36 ? Build.VERSION.SDK_INT * 100_000 : Build.VERSION.SDK_INT_FULL;
    }

    @Of("android/os/Build")
    @Below(36)
    static int getMajorSdkVersion(int full) {
        return full / 100_000;
    }

    @Of("android/os/Build")
    @Below(36)
    static int getMinorSdkVersion(int full) {
        return full % 100_000;
    }

    @Of("android/util/SparseArray")
    @Below(31)
    static <E> void set(SparseArray<E> array, int key, E value) {
        array.put(key, value);
    }
}
