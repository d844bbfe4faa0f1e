package jdk.internal.math;

class FDBigInteger$Patch {
    /** Nothing prints one, and the decimal form would bring BigInteger to every program. */
    @Override
    public String toString() {
        return "FDBigInteger";
    }
}
