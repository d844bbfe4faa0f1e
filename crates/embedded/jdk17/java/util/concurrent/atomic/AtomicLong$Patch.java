package java.util.concurrent.atomic;

class AtomicLong$Patch {
    private static boolean VMSupportsCS8() {
        return true;
    }
}
