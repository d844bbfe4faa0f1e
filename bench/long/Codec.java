import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.CRC32;

/** Bytes, buffers and streams: serializes messages, compresses and encodes them, and undoes it all. */
public class Codec {
    static final String[] TOPICS = {"temperature", "pressure", "humidit\u00e9", "wind speed", "\u96e8\u91cf", "battery level"};

    static byte[] serialize(Random random) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (int i = 0; i < 2000; i++) {
                out.writeLong(1_600_000_000_000L + 250L * i);
                out.writeInt(random.nextInt(300));
                byte[] topic = ("station/" + random.nextInt(20) + "/" + TOPICS[random.nextInt(TOPICS.length)]).getBytes(StandardCharsets.UTF_8);
                out.writeShort(topic.length);
                out.write(topic);
            }
        }
        return bytes.toByteArray();
    }

    static byte[] compress(byte[] data) {
        ByteBuffer in = ByteBuffer.wrap(data), out = ByteBuffer.allocate(2 * data.length + 8).putInt(data.length);
        int[] recent = new int[1 << 12];
        Arrays.fill(recent, -1);
        int literals = 0;
        for (int at = 0; at < data.length; ) {
            int length = 0, earlier = -1;
            if (at + 4 <= data.length) {
                int hash = in.getInt(at) * 0x9e3779b1 >>> 20;
                earlier = recent[hash];
                recent[hash] = at;
                while (earlier >= 0 && length < 127 && at + length < data.length && data[earlier + length] == data[at + length]) length++;
            }
            boolean isMatch = length >= 4 && at - earlier < 65_536;
            if (!isMatch) {
                literals++;
                at++;
            }
            if (literals > 0 && (isMatch || literals == 127 || at == data.length)) {
                out.put((byte) literals).put(data, at - literals, literals);
                literals = 0;
            }
            if (isMatch) {
                out.put((byte) -length).putChar((char) (at - earlier));
                at += length;
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    static byte[] expand(byte[] packed) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(packed));
        byte[] data = new byte[in.readInt()];
        for (int at = 0; at < data.length; ) {
            int length = in.readByte();
            if (length > 0) {
                in.readFully(data, at, length);
                at += length;
            } else {
                for (int distance = in.readChar(); length < 0; length++, at++) data[at] = data[at - distance];
            }
        }
        return data;
    }

    static long deserialize(byte[] data) {
        long total = 0;
        for (ByteBuffer in = ByteBuffer.wrap(data); in.hasRemaining(); ) {
            total += in.getLong() + in.getInt();
            byte[] topic = new byte[in.getShort()];
            in.get(topic);
            total += new String(topic, StandardCharsets.UTF_8).lastIndexOf('/');
        }
        return total;
    }

    public static void main(String[] args) throws IOException {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        long checksum = 0;
        for (int round = 0; round < size; round++) {
            byte[] data = serialize(random);
            String text = Base64.getEncoder().encodeToString(compress(data));
            byte[] restored = expand(Base64.getDecoder().decode(text));
            if (!Arrays.equals(data, restored)) throw new IllegalStateException("the data changed");
            CRC32 crc = new CRC32();
            crc.update(restored);
            checksum = checksum * 31 + crc.getValue() + text.hashCode() + deserialize(restored);
        }
        System.out.println(checksum);
    }
}
