package java.awt;

/** It loads no toolkit. */
class Rectangle$Patch {
    static {
        int none = 0;
    }
}
