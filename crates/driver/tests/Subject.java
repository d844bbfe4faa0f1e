/** Several methods with several rewrites each, so that a search has to choose. */
class Subject {
    static int before(int a, int b) {
        return (a + b) * (a + b);
    }

    /** Its one repeated `idiv` lies between rewrites of other kinds. */
    static int culprit(int a, int b) {
        int zero = 0;
        int quotients = (a + zero) / b - a / b * 7;
        return quotients | zero;
    }

    static int after(int a, int b) {
        return (a ^ b) + (a ^ b) * b;
    }

    /** Translation alone drops the string, which nothing uses. */
    static int translated(int a, int b) {
        String unused = "lost in translation";
        return (a & b) * (a & b);
    }
}
