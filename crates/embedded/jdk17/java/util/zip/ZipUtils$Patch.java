package java.util.zip;

final class ZipUtils$Patch {
    static void loadLibrary() {}
}
