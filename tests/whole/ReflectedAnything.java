// reflective
import static check.Check.*;

/** Nothing is known of the class or of the member, and the result of one look-up is never used. */
public class ReflectedAnything {
    static class Registered { static { show("registered"); } }
    static class Hidden {
        private static String where = "field";
        private Hidden() {}
        private String what() { return "method"; }
    }

    static String unknown(String text) { return new StringBuilder(text).reverse().reverse().toString(); }

    public static void main(String[] arguments) throws Exception {
        Class.forName(unknown("ReflectedAnything$Registered"));
        Class<?> type = ReflectedAnything.class.getClassLoader().loadClass(unknown("ReflectedAnything$Hidden"));
        show(type.getDeclaredField(unknown("where")).get(null));
        show(type.getDeclaredMethod(unknown("what")).invoke(type.getDeclaredConstructor().newInstance()));
    }
}
