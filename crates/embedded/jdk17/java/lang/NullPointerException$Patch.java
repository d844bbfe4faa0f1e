package java.lang;

class NullPointerException$Patch {
    /** HotSpot works its message out from the bytecode, which an executable does not have. */
    private String getExtendedNPEMessage() {
        return null;
    }
}
