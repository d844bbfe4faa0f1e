/** `Comparable` occurs only in a frame, where the test turns it into `String`. */
public class WrongFrame {
    static int length(boolean isNumber) {
        Comparable<?> value = "text";
        if (isNumber) {
            value = Integer.valueOf(1);
        }
        return ((String) value).length();
    }

    public static void main(String[] arguments) {
        System.out.println(length(false));
        try {
            System.out.println(length(true));
        } catch (ClassCastException expected) {
            System.out.println("refused");
        }
    }
}
