package cortado.backports;

@Of("java/util/Arrays")
final class ArrayEquality {
    @Below(35)
    static boolean equals(boolean[] a, boolean[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && a[left - 1] == b[left - 1]) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(boolean[] a, int fromA, int toA, boolean[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && a[fromA] == b[fromB]) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    @Below(35)
    static boolean equals(byte[] a, byte[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && a[left - 1] == b[left - 1]) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(byte[] a, int fromA, int toA, byte[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && a[fromA] == b[fromB]) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    @Below(35)
    static boolean equals(char[] a, char[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && a[left - 1] == b[left - 1]) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(char[] a, int fromA, int toA, char[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && a[fromA] == b[fromB]) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    @Below(35)
    static boolean equals(short[] a, short[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && a[left - 1] == b[left - 1]) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(short[] a, int fromA, int toA, short[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && a[fromA] == b[fromB]) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    @Below(35)
    static boolean equals(int[] a, int[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && a[left - 1] == b[left - 1]) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(int[] a, int fromA, int toA, int[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && a[fromA] == b[fromB]) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    @Below(35)
    static boolean equals(long[] a, long[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && a[left - 1] == b[left - 1]) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(long[] a, int fromA, int toA, long[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && a[fromA] == b[fromB]) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    @Below(35)
    static boolean equals(float[] a, float[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && Float.compare(a[left - 1], b[left - 1]) == 0) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(float[] a, int fromA, int toA, float[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && Float.compare(a[fromA], b[fromB]) == 0) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    @Below(35)
    static boolean equals(double[] a, double[] b) {
        if (a == null || b == null || a.length != b.length) {
            return a == b;
        }
        int left = a.length;
        while (left > 0 && Double.compare(a[left - 1], b[left - 1]) == 0) {
            left--;
        }
        return left == 0;
    }

    @Below(35)
    static boolean equals(double[] a, int fromA, int toA, double[] b, int fromB, int toB) {
        if (rangeLength(fromA, toA, a.length) != rangeLength(fromB, toB, b.length)) {
            return false;
        }
        while (fromA < toA && Double.compare(a[fromA], b[fromB]) == 0) {
            fromA++;
            fromB++;
        }
        return fromA == toA;
    }

    static int rangeLength(int from, int to, int length) {
        if (from > to) {
            throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        }
        if (from < 0 || to > length) {
            throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
        }
        return to - from;
    }
}
