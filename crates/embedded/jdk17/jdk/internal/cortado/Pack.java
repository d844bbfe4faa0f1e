package jdk.internal.cortado;

import java.util.zip.Inflater$Patch;

/** Files and bundles of the JDK, each compressed alone. The driver's module `jdk::pack` describes the format. */
public final class Pack {
    private static final int TEXT = 0;
    private static final int ARRAY = 1;
    private static final int KIND_BITS = 2;

    private final byte[] bytes;
    /** Threads that race to fill it compute the same. */
    private volatile String[] keys;

    public Pack(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Null if there is no such entry. */
    public byte[] file(String name) {
        int low = 0;
        int high = wordAt(0);
        while (low < high) {
            int middle = (low + high) >>> 1;
            int start = wordAt(Integer.BYTES * (middle + 1));
            int order = compareName(start, name);
            if (order == 0) {
                return inflate(start + name.length() + 1, wordAt(Integer.BYTES * (middle + 2)));
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return null;
    }

    @SuppressWarnings("deprecation")
    public String[] names() {
        // The first entry holds the keys.
        String[] names = new String[wordAt(0) - 1];
        for (int i = 0; i < names.length; i++) {
            int start = wordAt(Integer.BYTES * (i + 2));
            int end = start;
            while (bytes[end] != 0) {
                end++;
            }
            names[i] = new String(bytes, 0, start, end - start);
        }
        return names;
    }

    /** A bundle's pairs of key and value, or null. */
    public Object[][] contents(String name) {
        byte[] entry = file(name);
        if (entry == null) {
            return null;
        }
        if (keys == null) {
            keys = (String[]) new Decoder(file("")).value();
        }
        Decoder decoder = new Decoder(entry);
        Object[][] rows = new Object[decoder.number()][];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = new Object[] {keys[decoder.number()], decoder.value()};
        }
        return rows;
    }

    private int wordAt(int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xff) << 16 | (bytes[at + 2] & 0xff) << 8 | bytes[at + 3] & 0xff;
    }

    private int compareName(int start, String name) {
        for (int i = 0; i < name.length(); i++) {
            if (bytes[start + i] != name.charAt(i) || bytes[start + i] == 0) {
                return bytes[start + i] == 0 ? -1 : bytes[start + i] - name.charAt(i);
            }
        }
        return bytes[start + name.length()];
    }

    private byte[] inflate(int start, int end) {
        byte[] inflated = new byte[wordAt(start)];
        int data = start + Integer.BYTES;
        long stream = Zlib.opened(Zlib.openInflater(true));
        int status = Zlib.inflate(stream, bytes, data, end - data, inflated, 0, inflated.length);
        Inflater$Patch.end(stream);
        if (status != Zlib.STREAM_END) {
            throw status == Zlib.MEMORY_ERROR ? new OutOfMemoryError() : new InternalError("a pack is corrupt");
        }
        return inflated;
    }

    private static final class Decoder {
        private final byte[] bytes;
        private int at;
        private Object[] values = new Object[64];
        private int valueCount;

        Decoder(byte[] bytes) {
            this.bytes = bytes;
        }

        int number() {
            int number = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = bytes[at++];
                number |= (next & 0x7f) << shift;
                if (next >= 0) {
                    return number;
                }
            }
        }

        Object value() {
            int head = number();
            int size = head >>> KIND_BITS;
            return switch (head & (1 << KIND_BITS) - 1) {
                case TEXT -> remember(text(size));
                case ARRAY -> {
                    String[] array = new String[size];
                    remember(array);
                    for (int i = 0; i < size; i++) {
                        array[i] = (String) value();
                    }
                    yield array;
                }
                default -> values[size];
            };
        }

        private Object remember(Object value) {
            if (valueCount == values.length) {
                Object[] more = new Object[2 * valueCount];
                System.arraycopy(values, 0, more, 0, valueCount);
                values = more;
            }
            return values[valueCount++] = value;
        }

        private String text(int size) {
            char[] units = new char[size];
            int count = 0;
            for (int end = at + size; at < end; ) {
                int unit = bytes[at++];
                if (unit < 0) {
                    boolean hasThreeBytes = (unit & 0x20) != 0;
                    unit = (unit & (hasThreeBytes ? 0x0f : 0x1f)) << 6 | bytes[at++] & 0x3f;
                    unit = hasThreeBytes ? unit << 6 | bytes[at++] & 0x3f : unit;
                }
                units[count++] = (char) unit;
            }
            return count == 0 ? "" : new String(units, 0, count);
        }
    }
}
