package java.net;

import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Resources;

abstract class URLConnection$Patch {
    private static volatile FileNameMap fileNameMap;

    public static FileNameMap getFileNameMap() {
        if (fileNameMap == null) {
            Resources.provide("sun/net/www/content-types.properties",
                    Intrinsics.jdkFile("java.base/sun/net/www/content-types.properties"));
            fileNameMap = sun.net.www.MimeTable.loadTable();
        }
        return fileNameMap;
    }
}
