// reflective
import static check.Check.*;

import java.io.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/** The shrunk program writes the bytes that the original writes, and reads those that the original left in a file. */
public class Serialization {
    static class NotSerializable {
        int fromConstructor;
        NotSerializable() { fromConstructor = 11; }
        NotSerializable(int value) { fromConstructor = value; }
    }

    /** Its id is computed from all its members and their flags, the unused ones too. */
    static class WithoutId extends NotSerializable implements Serializable {
        static int counter = opaque(1);
        private int constant = 5;
        long neverRead = 6;
        String neverWritten;
        transient int skipped = 7;
        WithoutId() { super(12); }
        protected void neverCalled() {}
        int inlined() { return constant; }
        public String toString() { return inlined() + " " + skipped + " " + fromConstructor + neverWritten; }
    }

    abstract static class Parent implements Serializable {
        private static final long serialVersionUID = 1;
        private int value = opaque(1);
    }
    static class WithHooks extends Parent {
        private static final long serialVersionUID = 2;
        private int value = opaque(2);
        private transient String extra = "extra";
        private void writeObject(ObjectOutputStream out) throws IOException { out.defaultWriteObject(); out.writeUTF(extra + "!"); }
        private void readObject(ObjectInputStream in) throws Exception { in.defaultReadObject(); extra = in.readUTF(); }
        public String toString() { return value + extra + super.value; }
    }

    static class Replaced implements Serializable {
        Object writeReplace() { return new Proxy(); }
    }
    static class Proxy implements Serializable {
        private Object readResolve() { return "resolved"; }
    }

    public static class External implements Externalizable {
        int value;
        public External() {}
        External(int value) { this.value = value; }
        public void writeExternal(ObjectOutput out) throws IOException { out.writeInt(value); }
        public void readExternal(ObjectInput in) throws IOException { value = in.readInt() + 1; }
        public String toString() { return "external " + value; }
    }

    static class Listed implements Serializable {
        private static final ObjectStreamField[] serialPersistentFields = {new ObjectStreamField("listed", int.class)};
        int listed = 3, unlisted = 4;
        public String toString() { return listed + " " + unlisted; }
    }

    enum Suit { HEARTS, SPADES { public String toString() { return "spades"; } } }
    record Card(Suit suit, int rank) implements Serializable {
        Card { show("made a card"); }
    }

    /** Nothing but a stream makes one. */
    static class OnlyRead implements Serializable {
        private static final long serialVersionUID = 3;
        String text;
        public String toString() { return "only read " + text; }
    }

    static final String ONLY_READ = "\254\355\0\5sr\0\26Serialization$OnlyRead\0\0\0\0\0\0\0\3\2\0\1"
        + "L\0\4textt\0\22Ljava/lang/String;xpt\0\2hi";

    static byte[] bytes(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return bytes.toByteArray();
    }

    static void print(byte[] bytes) throws Exception {
        for (Object each : (Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject()) {
            show(each instanceof IntSupplier supplier ? supplier.getAsInt() : each);
        }
    }

    public static void main(String[] args) throws Exception {
        int captured = opaque(9);
        byte[] bytes = bytes(new Object[] {new WithoutId(), new WithHooks(), new Replaced(), new External(1), new Listed(),
            List.of(new Card(Suit.SPADES, 2), Suit.HEARTS), (IntSupplier & Serializable) () -> captured});
        show(Arrays.hashCode(bytes));
        print(bytes);
        // The original runs first, in the same folder.
        Path file = Path.of("Serialization.bytes");
        if (!Files.exists(file)) Files.write(file, bytes);
        print(Files.readAllBytes(file));
        show((OnlyRead) new ObjectInputStream(new ByteArrayInputStream(ONLY_READ.getBytes("ISO-8859-1"))).readObject());
    }
}
