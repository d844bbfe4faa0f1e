import java.io.*;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Files through java.io, with the messages of their failures. */
public class FileStreams {
    static File root;

    static void show(String what, Callable<?> action) {
        Object result;
        try {
            result = action.call();
        } catch (Exception e) {
            result = e;
        }
        System.out.println(what + ": " + String.valueOf(result).replace(root.getPath(), "ROOT"));
    }

    static File file(String name) {
        return new File(root, name);
    }

    static void streams() throws IOException {
        byte[] large = new byte[(1 << 20) + 7];
        large[0] = -2;
        large[large.length - 1] = 9;
        try (FileOutputStream out = new FileOutputStream(file("data"))) {
            out.write(large);
            out.getFD().sync();
        }
        FileOutputStream out = new FileOutputStream(file("data"), true);
        out.write(0x141);
        out.write(new byte[] {1, 2, 3, 4}, 1, 2);
        show("appending position", () -> out.getChannel().position());
        out.close();
        show("write after close", () -> { out.write(1); return null; });
        show("sync after close", () -> { out.getFD().sync(); return null; });

        FileInputStream in = new FileInputStream(file("data"));
        show("available", in::available);
        byte[] copy = new byte[large.length];
        show("one read", () -> in.read(copy) + " " + Arrays.equals(copy, large));
        show("rest", () -> Arrays.toString(in.readAllBytes()) + in.read() + in.read(copy) + in.read(copy, 5, 0));
        show("skip back", () -> in.skip(-3) + " " + in.read());
        show("skip past the end", () -> in.skip(100) + " " + in.available());
        show("skip before the start", () -> in.skip(-1L << 40));
        show("bad range", () -> in.read(copy, copy.length, 1));
        show("negative length", () -> in.read(copy, 0, -1));
        in.close();
        show("read after close", in::read);
        show("missing", () -> new FileInputStream(file("missing")));
        show("folder", () -> new FileInputStream(root));
        show("under a file", () -> new FileOutputStream(file("data/x")));
        show("long name", () -> new FileOutputStream(file("n".repeat(300))));
        try (FileOutputStream full = new FileOutputStream("/dev/full")) {
            show("full", () -> { full.write(1); return null; });
        }
    }

    static void randomAccess() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(file("random"), "rwd")) {
            file.writeUTF("caf\u00e9");
            file.seek(20);
            file.writeLong(-5);
            show("length", () -> file.length() + " " + file.getFilePointer());
            file.seek(0);
            show("contents", () -> file.readUTF().length() + " " + file.skipBytes(13) + " " + file.readLong());
            show("past the end", file::readInt);
            file.setLength(10);
            show("shortened", () -> file.length() + " " + file.getFilePointer());
            file.setLength(1L << 32);
            show("lengthened", () -> file.length() + " " + file.getFilePointer());
        }
        try (RandomAccessFile file = new RandomAccessFile(file("random"), "r")) {
            show("read only", () -> { file.write(1); return null; });
        }
        show("not created", () -> new RandomAccessFile(file("missing"), "r"));
    }

    static void names() throws IOException {
        File leaf = file("a/b/leaf");
        show("create with no parent", leaf::createNewFile);
        show("mkdirs", () -> leaf.getParentFile().mkdirs() + " " + leaf.getParentFile().mkdir());
        show("create", () -> leaf.createNewFile() + " " + leaf.createNewFile());
        for (File file : new File[] {leaf, file("a"), file("missing")}) {
            show("kind", () -> file.exists() + " " + file.isFile() + " " + file.isDirectory() + " " + file.canRead());
        }
        show("time", () -> leaf.setLastModified(1_234_567_890_123L) + " " + leaf.lastModified());
        show("missing", () -> file("missing").lastModified() + " " + file("missing").length());
        show("execute", () -> leaf.canExecute() + " " + leaf.setExecutable(true) + " " + leaf.canExecute());
        show("read only", () -> leaf.setReadOnly() + " " + file("missing").setReadOnly());
        for (String name : new String[] {"a/./b/../b/leaf", "a/none/../x/./y", "none/.."}) {
            show("canonical", file(name)::getCanonicalPath);
        }
        show("canonical root", new File("/../..")::getCanonicalPath);
        show("rename", () -> leaf.renameTo(file("a/moved")) + " " + leaf.renameTo(file("again")));
        show("list", () -> Arrays.stream(file("a").list()).sorted().toList() + " " + file("data").list());
        show("delete", () -> file("a").delete() + " " + file("a/b").delete() + " " + file("a/b").delete());
        show("space", () -> (root.getTotalSpace() > 0) + " " + file("missing").getUsableSpace());
        show("temporary", () -> File.createTempFile("one", null, root).equals(File.createTempFile("one", null, root)));
    }

    static void delete(File file) {
        for (File child : file.isDirectory() ? file.listFiles() : new File[0]) {
            delete(child);
        }
        file.delete();
    }

    public static void main(String[] args) throws IOException {
        root = File.createTempFile("streams", "").getCanonicalFile();
        System.out.println(root.delete() && root.mkdir());
        try {
            streams();
            randomAccess();
            names();
        } finally {
            delete(root);
        }
        System.out.println(root.exists());
    }
}
