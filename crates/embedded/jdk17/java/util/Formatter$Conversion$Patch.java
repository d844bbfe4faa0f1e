package java.util;

/** Only names the JDK's class. */
class Formatter$Conversion$Patch {
    static native boolean isValid(char conversion);

    static native boolean isGeneral(char conversion);

    static native boolean isCharacter(char conversion);

    static native boolean isInteger(char conversion);

    static native boolean isFloat(char conversion);
}
