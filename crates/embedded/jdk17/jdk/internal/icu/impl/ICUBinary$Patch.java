package jdk.internal.icu.impl;

import java.nio.ByteBuffer;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.icu.util.VersionInfo;

final class ICUBinary$Patch {
    private static final String DATA = "java.base/jdk/internal/icu/impl/data/icudt" + VersionInfo.ICU_DATA_VERSION_PATH;

    public static ByteBuffer getRequiredData(String path) {
        byte[] bytes = switch (path.substring(path.lastIndexOf('/') + 1)) {
            case "nfc.nrm" -> Intrinsics.jdkFile(DATA + "/nfc.nrm");
            case "nfkc.nrm" -> Intrinsics.jdkFile(DATA + "/nfkc.nrm");
            case "ubidi.icu" -> Intrinsics.jdkFile(DATA + "/ubidi.icu");
            case "uprops.icu" -> Intrinsics.jdkFile(DATA + "/uprops.icu");
            default -> throw new InternalError(path);
        };
        return ByteBuffer.wrap(bytes);
    }
}
