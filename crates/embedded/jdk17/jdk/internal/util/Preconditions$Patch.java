package jdk.internal.util;

import java.util.List;

class Preconditions$Patch {
    /** Without Formatter, which every check of an index would otherwise reach. */
    private static String outOfBoundsMessage(String check, List<? extends Number> numbers) {
        int count = numbers == null ? 0 : numbers.size();
        if (count == 2 && "checkIndex".equals(check)) {
            return "Index " + numbers.get(0) + " out of bounds for length " + numbers.get(1);
        }
        boolean sized = "checkFromIndexSize".equals(check);
        if (count == 3 && (sized || "checkFromToIndex".equals(check))) {
            String end = (sized ? numbers.get(0) + " + " : "") + numbers.get(1);
            return "Range [" + numbers.get(0) + ", " + end + ") out of bounds for length " + numbers.get(2);
        }
        return "Range check failed: " + check + ' ' + numbers;
    }
}
