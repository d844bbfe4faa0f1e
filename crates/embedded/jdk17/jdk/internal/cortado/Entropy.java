package jdk.internal.cortado;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Random bytes from the kernel, without the framework of security providers. */
public final class Entropy {
    private Entropy() {}

    public static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        try (InputStream source = new FileInputStream("/dev/urandom")) {
            if (source.readNBytes(bytes, 0, count) == count) {
                return bytes;
            }
            throw new InternalError("/dev/urandom ended");
        } catch (IOException e) {
            throw new InternalError(e);
        }
    }
}
