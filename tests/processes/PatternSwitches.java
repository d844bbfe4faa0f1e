/** Switches on patterns, which JDK 17 has as a preview. */
public class PatternSwitches {
    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Square(int side) implements Shape {}

    enum Suit { CLUBS, HEARTS { @Override public String toString() { return "hearts"; } }, SPADES }

    static String any(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer n && n > 9 -> "large " + n;
            case Integer n -> "small " + n;
            case String text && text.isEmpty() -> "empty";
            case CharSequence text -> "text " + text;
            case int[] array -> "ints " + array.length;
            case Shape shape -> switch (shape) {
                case Circle circle -> "round " + circle.radius();
                case Square square -> square.toString();
            };
            default -> "other";
        };
    }

    static String constants(String text, Integer number, Character letter, Suit suit) {
        return switch (text) {
            case "one" -> "1";
            case String other && other.length() > 3 -> "long";
            case String other -> other;
        } + switch (number) {
            case 1, 2 -> " few";
            case Integer other -> " " + other;
        } + switch (letter) {
            case 'a' -> " first";
            case Character other -> " " + other;
        } + switch (suit) {
            case HEARTS -> " red";
            case Suit other && other.ordinal() == 0 -> " lowest";
            case Suit other -> " " + other;
        };
    }

    public static void main(String[] args) {
        Object[] values = {null, 10, 3, "", "a", new StringBuilder("b"), new int[2], new Circle(1), new Square(2), 1L};
        for (Object value : values) System.out.println(any(value));
        System.out.println(constants("one", 2, 'a', Suit.HEARTS));
        System.out.println(constants("three", 3, 'b', Suit.CLUBS));
        System.out.println(constants("two", 1, 'c', Suit.SPADES));
    }
}
