package cortado.backports;

@Of({"java/lang/Math", "java/lang/StrictMath"})
final class ExactArithmetic {
    @Below(24)
    static int addExact(int a, int b) {
        int sum = a + b;
        if (sum < a != b < 0) {
            throw new ArithmeticException("integer overflow");
        }
        return sum;
    }

    @Below(24)
    static int subtractExact(int a, int b) {
        int difference = a - b;
        if (difference > a != b < 0) {
            throw new ArithmeticException("integer overflow");
        }
        return difference;
    }

    @Of("java/lang/Math")
    @Below(24)
    static int negateExact(int a) {
        return subtractExact(0, a);
    }

    @Of("java/lang/Math")
    @Below(24)
    static int incrementExact(int a) {
        return addExact(a, 1);
    }

    @Of("java/lang/Math")
    @Below(24)
    static int decrementExact(int a) {
        return subtractExact(a, 1);
    }

    @Below(24)
    static long addExact(long a, long b) {
        long sum = a + b;
        if (sum < a != b < 0) {
            throw new ArithmeticException("long overflow");
        }
        return sum;
    }

    @Below(24)
    static long subtractExact(long a, long b) {
        long difference = a - b;
        if (difference > a != b < 0) {
            throw new ArithmeticException("long overflow");
        }
        return difference;
    }

    @Of("java/lang/Math")
    @Below(24)
    static long negateExact(long a) {
        return subtractExact(0, a);
    }

    @Of("java/lang/Math")
    @Below(24)
    static long incrementExact(long a) {
        return addExact(a, 1);
    }

    @Of("java/lang/Math")
    @Below(24)
    static long decrementExact(long a) {
        return subtractExact(a, 1);
    }

    @Below(24)
    static int multiplyExact(int a, int b) {
        return toIntExact((long) a * b);
    }

    @Below(24)
    static long multiplyExact(long a, long b) {
        long product = a * b;
        if (a == -1 ? b == Long.MIN_VALUE : a != 0 && product / a != b) {
            throw new ArithmeticException("long overflow");
        }
        return product;
    }

    @Below(31)
    static long multiplyExact(long a, int b) {
        return multiplyExact(a, (long) b);
    }

    @Below(24)
    static int toIntExact(long a) {
        if ((int) a != a) {
            throw new ArithmeticException("integer overflow");
        }
        return (int) a;
    }

    @Below(34)
    static int absExact(int a) {
        if (a == Integer.MIN_VALUE) {
            throw new ArithmeticException("Overflow to represent absolute value of Integer.MIN_VALUE");
        }
        return Math.abs(a);
    }

    @Below(35)
    static int divideExact(int a, int b) {
        return b == -1 ? negateExact(a) : a / b;
    }

    @Below(35)
    static int floorDivExact(int a, int b) {
        return b == -1 ? negateExact(a) : Math.floorDiv(a, b);
    }

    @Below(35)
    static int ceilDivExact(int a, int b) {
        return b == -1 ? negateExact(a) : Divisions.ceilDiv(a, b);
    }

    @Below(34)
    static long absExact(long a) {
        if (a == Long.MIN_VALUE) {
            throw new ArithmeticException("Overflow to represent absolute value of Long.MIN_VALUE");
        }
        return Math.abs(a);
    }

    @Below(35)
    static long divideExact(long a, long b) {
        return b == -1 ? negateExact(a) : a / b;
    }

    @Below(35)
    static long floorDivExact(long a, long b) {
        return b == -1 ? negateExact(a) : Math.floorDiv(a, b);
    }

    @Below(35)
    static long ceilDivExact(long a, long b) {
        return b == -1 ? negateExact(a) : Divisions.ceilDiv(a, b);
    }

    @Below(37)
    static int unsignedMultiplyExact(int a, int b) {
        long product = (a & 0xffffffffL) * (b & 0xffffffffL);
        if (product >>> 32 != 0) {
            throw new ArithmeticException("unsigned integer overflow");
        }
        return (int) product;
    }

    @Below(37)
    static long unsignedMultiplyExact(long a, long b) {
        if (Arithmetic.unsignedMultiplyHigh(a, b) != 0) {
            throw new ArithmeticException("unsigned long overflow");
        }
        return a * b;
    }

    @Below(37)
    static long unsignedMultiplyExact(long a, int b) {
        return unsignedMultiplyExact(a, b & 0xffffffffL);
    }

    @Below(37)
    static int powExact(int base, int exponent) {
        if (exponent < 0) {
            throw new ArithmeticException("negative exponent");
        }
        if (exponent == 0) {
            return 1;
        }
        int root = powExact(base, exponent / 2);
        return multiplyExact(multiplyExact(root, root), exponent % 2 == 0 ? 1 : base);
    }

    @Below(37)
    static int unsignedPowExact(int base, int exponent) {
        if (exponent < 0) {
            throw new ArithmeticException("negative exponent");
        }
        if (exponent == 0) {
            return 1;
        }
        int root = unsignedPowExact(base, exponent / 2);
        return unsignedMultiplyExact(unsignedMultiplyExact(root, root), exponent % 2 == 0 ? 1 : base);
    }

    @Below(37)
    static long powExact(long base, int exponent) {
        if (exponent < 0) {
            throw new ArithmeticException("negative exponent");
        }
        if (exponent == 0) {
            return 1;
        }
        long root = powExact(base, exponent / 2);
        return multiplyExact(multiplyExact(root, root), exponent % 2 == 0 ? 1 : base);
    }

    @Below(37)
    static long unsignedPowExact(long base, int exponent) {
        if (exponent < 0) {
            throw new ArithmeticException("negative exponent");
        }
        if (exponent == 0) {
            return 1;
        }
        long root = unsignedPowExact(base, exponent / 2);
        return unsignedMultiplyExact(unsignedMultiplyExact(root, root), exponent % 2 == 0 ? 1 : base);
    }
}
