package java.lang;

import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Resources;

class CharacterName$Patch {
    static {
        Resources.provide("java/lang/uniName.dat", Intrinsics.jdkFile("java.base/java/lang/uniName.dat"));
    }
}
