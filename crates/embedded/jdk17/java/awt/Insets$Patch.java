package java.awt;

/** It loads no toolkit. */
class Insets$Patch {
    static {
        int none = 0;
    }
}
