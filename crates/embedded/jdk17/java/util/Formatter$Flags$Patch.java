package java.util;

/** Only names the JDK's class. */
class Formatter$Flags$Patch {
    static Formatter$Flags$Patch UPPERCASE;
    static Formatter$Flags$Patch ZERO_PAD;
    static Formatter$Flags$Patch GROUP;

    public native boolean contains(Formatter$Flags$Patch flags);

    native Formatter$Flags$Patch add(Formatter$Flags$Patch flags);
}
