package com.sun.beans.finder;

import jdk.internal.cortado.Intrinsics;

final class PropertyEditorFinder$Patch {
    static {
        Intrinsics.keep("com.sun.beans.editors.*");
    }
}
