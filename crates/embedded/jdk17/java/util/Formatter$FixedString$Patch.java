package java.util;

/** Only names the JDK's class. */
class Formatter$FixedString$Patch {
    Formatter$FixedString$Patch(Formatter$Patch outer, String text, int start, int end) {}
}
