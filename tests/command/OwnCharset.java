import java.nio.charset.Charset;
import java.util.*;

/** Provides a service that the JDK loads by itself. */
public class OwnCharset {
    public static class Provider extends java.nio.charset.spi.CharsetProvider {
        public Iterator<Charset> charsets() { return Collections.emptyIterator(); }
        public Charset charsetForName(String name) { return name.equals("own") ? Charset.forName("UTF-16") : null; }
    }

    public static void main(String[] arguments) {
        System.out.println(Charset.forName("own"));
    }
}
