import java.io.*;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.*;

/** Checksums, zlib streams and archives. Compressed sizes are not shown: they depend on the JDK's zlib. */
public class Compression {
    static final byte[] TEXT = "the quick brown fox jumps over the lazy dog; ".repeat(200).getBytes();

    static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    static void checksums() {
        for (Checksum sum : new Checksum[] {new CRC32(), new Adler32(), new CRC32C()}) {
            sum.update(0x1ff);
            sum.update(TEXT, 3, 100);
            sum.update(TEXT, TEXT.length, 0);
            sum.update(direct(TEXT).position(TEXT.length - 70));
            System.out.println(Long.toHexString(sum.getValue()));
        }
    }

    static void streams() throws DataFormatException {
        byte[] dictionary = "lazy dog quick brown".getBytes();
        Deflater deflater = new Deflater(1);
        deflater.setDictionary(dictionary);
        deflater.setInput(TEXT, 0, 1000);
        ByteBuffer packed = ByteBuffer.allocateDirect(TEXT.length);
        deflater.deflate(packed, Deflater.SYNC_FLUSH);
        deflater.setLevel(9);
        deflater.setInput(direct(TEXT).position(1000));
        deflater.finish();
        for (byte[] piece = new byte[7]; !deflater.finished(); ) {
            packed.put(piece, 0, deflater.deflate(piece));
        }
        System.out.println(deflater.getBytesRead() + " " + deflater.getAdler() + " " + (packed.position() < 400));
        deflater.reset();
        System.out.println(deflater.getAdler());
        deflater.end();

        Inflater inflater = new Inflater();
        inflater.setInput(packed.flip());
        byte[] out = new byte[TEXT.length];
        System.out.println(inflater.inflate(out) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        try {
            inflater.setDictionary(TEXT);
        } catch (IllegalArgumentException e) {
            System.out.println("wrong dictionary");
        }
        inflater.setDictionary(direct(dictionary));
        System.out.println(inflater.inflate(out) + " " + inflater.finished() + " " + Arrays.equals(out, TEXT));

        inflater.reset();
        inflater.setInput(TEXT);
        try {
            inflater.inflate(ByteBuffer.allocateDirect(10));
        } catch (DataFormatException e) {
            System.out.println(e + " " + inflater.getBytesRead());
        }
        inflater.end();
        try {
            new Deflater(17);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }

    static void archives() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(TEXT);
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            System.out.println(Arrays.equals(in.readAllBytes(), TEXT));
        }

        File file = File.createTempFile("compression", ".zip");
        try {
            try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(file))) {
                for (int length : new int[] {0, 10, TEXT.length}) {
                    out.putNextEntry(new ZipEntry("folder/" + length));
                    out.write(TEXT, 0, length);
                }
            }
            try (ZipFile zip = new ZipFile(file)) {
                for (ZipEntry entry : zip.stream().toList()) {
                    int length = zip.getInputStream(entry).readAllBytes().length;
                    System.out.println(entry + " " + entry.getCrc() + " " + length);
                }
            }
        } finally {
            file.delete();
        }
    }

    public static void main(String[] args) throws Exception {
        checksums();
        streams();
        archives();
    }
}
