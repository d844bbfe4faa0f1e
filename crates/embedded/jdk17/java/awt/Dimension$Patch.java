package java.awt;

/** It loads no toolkit. */
class Dimension$Patch {
    static {
        int none = 0;
    }
}
