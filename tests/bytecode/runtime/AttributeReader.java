package bytecode.runtime;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads a class's own file, to print its version and follow the pool index in each `Pointer` attribute. */
public final class AttributeReader {
    private final DataInputStream in;
    private String[] texts;

    private AttributeReader(byte[] bytes) {
        in = new DataInputStream(new ByteArrayInputStream(bytes));
    }

    public static void print(String className) throws IOException {
        try (InputStream file = AttributeReader.class.getResourceAsStream("/" + className + ".class")) {
            new AttributeReader(file.readAllBytes()).readClass();
        }
    }

    private void readClass() throws IOException {
        in.readInt();
        Trace.show("minor " + in.readUnsignedShort() + " major " + in.readUnsignedShort());
        readPool();
        in.skipNBytes(6);
        in.skipNBytes(2L * in.readUnsignedShort());
        readMembers();
        readMembers();
        readAttributes("class");
    }

    private void readPool() throws IOException {
        texts = new String[in.readUnsignedShort()];
        for (int index = 1; index < texts.length; index++) {
            switch (in.readUnsignedByte()) {
                case 1 -> texts[index] = in.readUTF();
                case 5, 6 -> {
                    in.skipNBytes(8);
                    index++;
                }
                case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
                case 15 -> in.skipNBytes(3);
                default -> in.skipNBytes(4);
            }
        }
    }

    private void readMembers() throws IOException {
        for (int count = in.readUnsignedShort(); count > 0; count--) {
            in.skipNBytes(2);
            String name = texts[in.readUnsignedShort()];
            in.skipNBytes(2);
            readAttributes(name);
        }
    }

    private void readAttributes(String owner) throws IOException {
        for (int count = in.readUnsignedShort(); count > 0; count--) {
            String name = texts[in.readUnsignedShort()];
            int length = in.readInt();
            if (name.equals("Pointer")) Trace.show(owner + " -> " + texts[in.readUnsignedShort()]);
            else in.skipNBytes(length);
        }
    }
}
