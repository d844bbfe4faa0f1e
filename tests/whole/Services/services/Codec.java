package services;

import static check.Check.show;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.charset.spi.CharsetProvider;
import java.util.Iterator;

public interface Codec {
    String encode(String text, int times);

    class Upper implements Codec {
        static { show("Upper"); }
        public String encode(String text, int times) { return text.toUpperCase(); }
    }

    class Repeating implements Codec {
        private final String separator;
        public Repeating() { separator = "-"; }
        public String encode(String text, int times) { return (text + separator).repeat(times); }
    }

    abstract class Single { public abstract int get(); }
    class Only extends Single { public int get() { return 1; } }

    class Charsets extends CharsetProvider {
        public Iterator<Charset> charsets() { return null; }
        public Charset charsetForName(String name) { return StandardCharsets.UTF_8; }
    }
}
