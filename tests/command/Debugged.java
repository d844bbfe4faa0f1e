package sample;

/** For debuggers and profilers. The tests name its lines. */
public class Debugged {
    static long[] table = new long[64];

    static long mix(long state) {
        return state * 6364136223846793005L + table[(int) state & 63];
    }

    static long descend(int depth, int rounds) {
        long state = depth;
        if (depth > 0) return descend(depth - 1, rounds) ^ descend(depth - 1, 0);
        for (int i = 0; i < rounds; i++) {
            state = mix(state + i);
        }
        return state;
    }

    public static void main(String[] args) {
        System.out.println(descend(args.length + 2, Integer.parseInt(args[0])));
    }
}
