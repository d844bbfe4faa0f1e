package jdk.internal.util;

import jdk.internal.cortado.SystemProperties;

final class StaticProperty$Patch {
    static {
        int none = 0;
    }

    public static String javaHome() {
        return SystemProperties.initial("java.home");
    }

    public static String userHome() {
        return SystemProperties.initial("user.home");
    }

    public static String userDir() {
        return SystemProperties.initial("user.dir");
    }

    public static String userName() {
        return SystemProperties.initial("user.name");
    }

    public static String javaLibraryPath() {
        return SystemProperties.initial("java.library.path");
    }

    public static String javaIoTmpDir() {
        return SystemProperties.initial("java.io.tmpdir");
    }

    public static String sunBootLibraryPath() {
        return "";
    }

    public static String jdkSerialFilter() {
        return SystemProperties.initial("jdk.serialFilter");
    }

    public static String jdkSerialFilterFactory() {
        return SystemProperties.initial("jdk.serialFilterFactory");
    }

    public static String nativeEncoding() {
        return SystemProperties.initial("native.encoding");
    }
}
