import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.text.MessageFormat;
import java.util.*;

/** Resources, service loaders and resource bundles. The files are in `resources`. */
public class Resources {
    public interface Greeter { String greet(); }

    public static class Formal implements Greeter {
        public String greet() { return "good day"; }
    }

    public static class Casual implements Greeter {
        public String greet() { return "hi"; }
    }

    public static class Numbers extends ListResourceBundle {
        @Override protected Object[][] getContents() { return new Object[][] {{"answer", 42}}; }
    }

    static String read(InputStream in) throws IOException {
        try (in) {
            return in == null ? "absent" : new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        }
    }

    public static void main(String[] args) throws IOException {
        ClassLoader loader = Resources.class.getClassLoader();
        System.out.println(read(Resources.class.getResourceAsStream("/data/note.txt")));
        System.out.println(read(Resources.class.getResource("data/note.txt").openStream()));
        System.out.println(read(loader.getResourceAsStream("data/none.txt")) + " " + loader.getResource("data/none.txt"));
        System.out.println(Collections.list(Thread.currentThread().getContextClassLoader().getResources("data/note.txt")).size());

        for (Greeter greeter : ServiceLoader.load(Greeter.class)) System.out.println(greeter.greet());
        System.out.println(ServiceLoader.load(Greeter.class).stream().map(provider -> provider.type().getName()).toList());
        System.out.println(ServiceLoader.load(Runnable.class).findFirst());

        for (Locale locale : List.of(Locale.ROOT, Locale.CANADA_FRENCH)) {
            ResourceBundle bundle = ResourceBundle.getBundle("data.Messages", locale);
            System.out.println(MessageFormat.format(bundle.getString("welcome"), "Ada") + " " + bundle.getString("bye") + " " + bundle.getLocale());
        }
        System.out.println(ResourceBundle.getBundle("Resources$Numbers").getObject("answer"));
        try {
            ResourceBundle.getBundle("data.None", Locale.ROOT);
        } catch (MissingResourceException e) {
            System.out.println(e.getClass().getName());
        }
    }
}
