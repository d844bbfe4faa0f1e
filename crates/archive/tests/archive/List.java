import java.io.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

/** Reads a jar by its directory and as a stream, and prints each entry's name and time in milliseconds. */
class List {
    public static void main(String[] args) throws IOException {
        var output = new StringBuilder();
        int preamble = Integer.parseInt(args[1]);
        try (var jar = new JarFile(args[0]);
                var stream = new ZipInputStream(open(args[0], preamble));
                var jarStream = new JarInputStream(open(args[0], preamble))) {
            if (!Objects.equals(jar.getManifest(), jarStream.getManifest())) throw new Error("manifest is not first");
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (!entry.getName().equals(stream.getNextEntry().getName())
                        || !Arrays.equals(jar.getInputStream(entry).readAllBytes(), stream.readAllBytes())) {
                    throw new Error("the headers of " + entry + " disagree");
                }
                output.append(entry + " " + entry.getTime() + "\n");
            }
            if (stream.getNextEntry() != null) throw new Error("an entry is not in the directory");
        }
        System.out.print(output);
    }

    static InputStream open(String file, int preamble) throws IOException {
        var input = new BufferedInputStream(new FileInputStream(file));
        input.skipNBytes(preamble);
        return input;
    }
}
