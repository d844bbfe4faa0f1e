package java.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.icu.text.StringPrep;

final class IDN$Patch {
    private static final int ACE_PREFIX_LENGTH = 4;
    private static StringPrep namePrep;

    static {
        try {
            namePrep = new StringPrep(new ByteArrayInputStream(Intrinsics.jdkFile("java.base/sun/net/idn/uidna.spp")));
        } catch (IOException e) {
            throw new InternalError(e);
        }
    }
}
