package java.lang;

import jdk.internal.cortado.Posix;

final class ProcessEnvironment$Patch {
    private static byte[][] environ() {
        Object[] items = Posix.environment();
        byte[][] namesAndValues = new byte[items.length][];
        for (int i = 0; i < items.length; i++) {
            namesAndValues[i] = (byte[]) items[i];
        }
        return namesAndValues;
    }
}
