import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamConstants;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.zip.CRC32;

/** Streams must have HotSpot's bytes, so that either can read what the other wrote. */
public class SerialForms {
    enum Color { RED, GREEN { @Override public String toString() { return "green"; } } }

    record Range(int low, long high, char unit, String name, List<Color> colors) implements Serializable {
        Range {
            if (low > high) {
                throw new IllegalArgumentException("empty");
            }
        }
    }

    static class Base {
        int fresh = 5;
    }

    /** Its version is the default, which covers all of this. */
    static class Node extends Base implements Serializable, Comparable<Node> {
        static final Object LOCK = new Object();
        private final String name;
        protected volatile double weight = 0.5;
        transient int cache = 9;
        Node next = this;
        int[][] table = {{1}, {2, 3}};

        Node(String name) {
            this.name = name;
            fresh = 6;
        }

        public synchronized void neverCalled(Map<String, ?> argument) {}

        @Override
        public int compareTo(Node other) {
            return name.compareTo(other.name);
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeInt(cache + 1);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            cache = in.readInt();
        }

        @Override
        public String toString() {
            return name + " " + fresh + " " + weight + " " + cache + " " + (next == this) + Arrays.deepToString(table);
        }
    }

    /** The constructor that runs is an abstract class's. */
    static class Counted extends AbstractList<Integer> implements Serializable {
        int size = 2;

        @Override
        public Integer get(int index) {
            return index;
        }

        @Override
        public int size() {
            return size;
        }
    }

    public static class External implements Externalizable {
        String text = "constructed";

        @Override
        public void writeExternal(ObjectOutput out) throws IOException {
            out.writeUTF(" and read");
        }

        @Override
        public void readExternal(ObjectInput in) throws IOException {
            text += in.readUTF();
        }

        private Object readResolve() {
            return text;
        }
    }

    /** The program makes none, and only a stream names it. */
    static class Unmade implements Serializable {
        private static final long serialVersionUID = 7;

        @Override
        public String toString() {
            return "unmade";
        }
    }

    interface Greeter {
        String greet();
    }

    record Greeting(String text) implements InvocationHandler, Serializable {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return text + method.getName();
        }
    }

    static class Plain extends Base {
        int own = 1;

        Plain(int unused) {}
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> c : List.of(Node.class, Counted.class, Range.class, Color.class, int[].class, Node[][].class)) {
            System.out.println(ObjectStreamClass.lookup(c));
        }
        IllegalStateException problem = new IllegalStateException("problem", new IOException("cause"));
        problem.setStackTrace(new StackTraceElement[] {new StackTraceElement("A", "b", "A.java", 3)});
        problem.getCause().setStackTrace(new StackTraceElement[0]);
        Range range = new Range(1, 2, 'm', "range", List.of(Color.GREEN));
        for (Object object : List.of(new Node("node"), new Counted(), new External(), range, EnumSet.of(Color.RED),
                new LinkedHashMap<>(Map.of("a", 1L)), new ConcurrentHashMap<>(Map.of(1, 'c')), new BigDecimal("1.50"),
                LocalDate.of(2020, 2, 29), Locale.US, new StringBuffer("text"), String.class, problem)) {
            byte[] bytes = write(object);
            CRC32 sum = new CRC32();
            sum.update(bytes);
            System.out.println(bytes.length + " " + sum.getValue() + " " + read(bytes, null));
        }
        System.out.println(((Random) read(write(new Random(1)), null)).nextInt());
        lambdas();
        Object proxy = Proxy.newProxyInstance(
                SerialForms.class.getClassLoader(), new Class<?>[] {Greeter.class}, new Greeting("hello from "));
        System.out.println(write(proxy).length + " " + ((Greeter) read(write(proxy), null)).greet());
        refusals(range);
        System.out.println(read(streamOf("SerialForms$Un" + "made".repeat(args.length + 1), 7), null));
        System.out.println(read(streamOf("SerialForms$Un" + "made".repeat(args.length + 1), 8), null));
        System.out.println(read(streamOf("SerialForms$Absent", 7), null));

        Plain plain = (Plain) sun.reflect.ReflectionFactory.getReflectionFactory()
                .newConstructorForSerialization(Plain.class, Base.class.getDeclaredConstructor())
                .newInstance();
        System.out.println(plain.fresh + " " + plain.own);
    }

    static byte[] write(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    /** Returns what it throws. */
    static Object read(byte[] bytes, String filter) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(filter == null ? null : ObjectInputFilter.Config.createFilter(filter));
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            return e;
        }
    }

    /** One object of a class that has no fields. */
    static byte[] streamOf(String name, long version) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        java.io.DataOutputStream out = new java.io.DataOutputStream(bytes);
        out.writeShort(ObjectStreamConstants.STREAM_MAGIC);
        out.writeShort(ObjectStreamConstants.STREAM_VERSION);
        out.write(new byte[] {ObjectStreamConstants.TC_OBJECT, ObjectStreamConstants.TC_CLASSDESC});
        out.writeUTF(name);
        out.writeLong(version);
        out.write(new byte[] {
            ObjectStreamConstants.SC_SERIALIZABLE, 0, 0, ObjectStreamConstants.TC_ENDBLOCKDATA, ObjectStreamConstants.TC_NULL
        });
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked")
    static void lambdas() throws IOException {
        long offset = System.nanoTime() == 0 ? 0 : 3;
        Function<String, Long> length = (Function<String, Long> & Serializable) text -> text.length() + offset;
        TreeSet<String> sorted = new TreeSet<>(Comparator.comparing(length).reversed());
        sorted.addAll(List.of("a", "ccc"));
        byte[] bytes = write(sorted);
        sorted = (TreeSet<String>) read(bytes, null);
        sorted.add("bb");
        System.out.println(bytes.length + " " + sorted);
    }

    static void refusals(Range range) throws IOException {
        try {
            write(List.of(new Base()));
        } catch (IOException e) {
            System.out.println(e);
        }
        System.out.println(read(write(range), "!java.util.*"));
        System.out.println(read(write(new Node("deep")), "maxdepth=2"));
        byte[] bytes = write(new Range(0x5a5a, 0x5b00, 'm', null, null));
        bytes[new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1).indexOf("ZZ")] = 0x7f;
        System.out.println(read(bytes, null));
    }
}
