/** Dense, sparse, degenerate, string and enum switches, with keys at the limits of int. */
public class Switches {
    enum Day { MON, TUE, WED { @Override public String toString() { return "midweek"; } }, THU }

    static int fallThrough(int key) {
        int sum = 0;
        switch (key) {
            case -1: sum += 1;
            case 0: sum += key + 2;
            default: sum += key * 4;
            case 2: sum += 8; break;
            case 3:
            case 5: sum = key;
        }
        return sum;
    }

    static int limits(int key) {
        int both = switch (key) { case Integer.MIN_VALUE -> 1; case Integer.MAX_VALUE -> 2; case 0 -> 3; default -> 4; };
        int top = switch (key) {
            case Integer.MAX_VALUE - 2 -> 1; case Integer.MAX_VALUE - 1 -> 2; case Integer.MAX_VALUE -> 3; default -> 4;
        };
        int bottom = switch (key) {
            case Integer.MIN_VALUE -> 1; case Integer.MIN_VALUE + 1 -> 2; case Integer.MIN_VALUE + 2 -> 3; default -> 4;
        };
        int shifted = switch (key + 2) { case Integer.MIN_VALUE -> 1; case 1 -> 2; case 2 -> 3; default -> 4; };
        return both * 1000 + top * 100 + bottom * 10 + shifted;
    }

    static int degenerate(int key) {
        int sum = 0;
        switch (sum += key) {}
        switch (key) { default: sum++; }
        switch (key) { case 0: sum += 10; }
        switch (key) { case 1000: sum += 20; }
        switch (key) { case 1: case 2: case 3: default: sum += 40; }
        switch (key) { case 1: case 2: sum += 80; }
        int constant = 2, absent = 9;
        switch (constant) { case 1: sum = 0; case 2: sum *= 3; case 3: sum++; break; default: sum = -1; }
        switch (absent) { case 1: sum = 0; break; default: sum *= 5; }
        return sum;
    }

    /** Inside an arm that two keys share, the key is not a constant. */
    static int repeated(int key) {
        switch (key) {
            case 1: case 2:
                switch (key) { case 1: return 10; case 2: return 20; default: return 30; }
            case 3:
                return key == 3 ? key * 2 : -1;
            default:
                return key == 1 ? -2 : key == 4 ? 40 : 50;
        }
    }

    static int machine(int state) {
        int trail = 0;
        for (int fuel = 0; fuel < 9; fuel++) {
            switch ((byte) state) {
                case 0: state = 3; continue;
                case 1: state = 255; break;
                case -1: state = 2;
                case 2: trail += state; state += 3; break;
                case 3: state = 1; break;
                default: return trail;
            }
            trail *= 3;
        }
        return -trail;
    }

    static int letters(char c) {
        return switch (c) { case 0 -> 1; case 'a', 'e' -> 2; case '\u8000' -> 3; case '\uffff' -> 4; default -> 5; };
    }

    /** "Aa", "BB" and "C#" share a hash, as do "" and "\0". */
    static int strings(String key) {
        try {
            switch (key) {
                case "Aa": return 1;
                case "BB": return 2;
                case "": return 3;
                case "\0": return 4;
                default: return key.hashCode();
            }
        } catch (NullPointerException e) {
            return -1;
        }
    }

    static Object days(Day day) {
        return switch (day) { case MON, TUE -> 1.5; case WED -> day; case THU -> "late"; };
    }

    public static void main(String[] args) {
        for (int base : new int[] {0, 98, 1000, 32768, Integer.MAX_VALUE}) {
            for (int offset = -2; offset < 6; offset++) {
                int key = base + offset;
                System.out.println(fallThrough(key) + " " + limits(key) + " " + degenerate(key) + " " + repeated(key)
                    + " " + machine(key) + " " + letters((char) key));
            }
        }
        for (String key : new String[] {"Aa", "BB", "C#", "", "\0", "\0\0", null}) System.out.println(strings(key));
        for (Day day : Day.values()) System.out.println(days(day));
    }
}
