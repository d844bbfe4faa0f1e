/** Constants in modified UTF-8, identity, and the order of effects in concatenation. */
public class Strings {
    static int calls;

    static class Noisy {
        @Override
        public String toString() {
            return ++calls % 3 == 0 ? null : "n" + calls;
        }
    }

    static void units(String text) {
        for (char c : text.toCharArray()) System.out.print(Integer.toHexString(c) + " ");
        System.out.println(text.length() + " " + text.hashCode());
    }

    static int größe(int 数) {
        return 数 + 1;
    }

    public static void main(String[] args) {
        units("\0 \u007f\u0080\u07ff\u0800\uffff");
        units("\ud800 \udc00 \ud83d\ude00 \ude00\ud83d");
        char letter = 'a';
        byte small = -1;
        float tenth = 0.1f;
        Object none = null;
        units("\1" + letter + "\2" + (letter + 1) + (char) (letter + 1) + small + tenth + (double) tenth + none + true);
        Noisy noisy = new Noisy();
        System.out.println(noisy + "," + calls + "," + noisy + "," + noisy);
        String unused = "dropped" + noisy;
        System.out.println(calls + " " + größe(1));

        String a = "same", b = "same", part = "sa";
        String first = part + "me", second = part + "me";
        System.out.println((a == b) + " " + (a == first) + " " + (first == second) + " " + (a == first.intern()));
        System.out.println((a == part) + " " + (new String(a) == new String(a)) + " " + ((Object) a == String.class));
        System.out.println((int[].class == new int[0].getClass()) + " " + ((Object) Long.class == long.class));

        StringBuilder builder = new StringBuilder("x");
        StringBuilder alias = builder.append(letter);
        String before = builder.toString();
        alias.append((int) letter).append(builder.length());
        System.out.println(before + " " + builder.toString());
        String[] parts = {"p", null};
        int i = 0;
        parts[i++] += parts[i] += i;
        System.out.println(parts[0] + " " + parts[1]);
    }
}
