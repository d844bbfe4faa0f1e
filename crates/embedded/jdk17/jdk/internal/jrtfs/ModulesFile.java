package jdk.internal.jrtfs;

import java.io.IOException;
import jdk.internal.jimage.ImageReader;

/** A JDK's {@code lib/modules}. */
final class ModulesFile extends SystemImage {
    private final ImageReader reader;

    ModulesFile(ImageReader reader) throws IOException {
        this.reader = reader;
        // The tree of nodes must have its root before any is looked up.
        reader.getRootDirectory();
    }

    @Override
    ImageReader.Node findNode(String path) throws IOException {
        return reader.findNode(path);
    }

    @Override
    byte[] getResource(ImageReader.Node node) throws IOException {
        return reader.getResource(node);
    }

    @Override
    void close() throws IOException {
        reader.close();
    }
}
