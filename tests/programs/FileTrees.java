import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;

import java.io.IOException;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** java.nio.file: folders, links, attributes, copies and moves. */
public class FileTrees {
    static Path root;

    static void show(String what, Callable<?> action) {
        Object result;
        try {
            result = action.call();
        } catch (Exception e) {
            result = e;
        }
        System.out.println(what + ": " + String.valueOf(result).replace(root.toString(), "ROOT"));
    }

    static Path path(String name) {
        return root.resolve(name);
    }

    static List<Path> tree() throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.sorted().toList();
        }
    }

    static void contents() throws IOException {
        Files.createDirectories(path("a/b"));
        Files.writeString(path("a/text"), "one\ntwo\n");
        Files.write(path("a/text"), List.of("three"), StandardOpenOption.APPEND);
        show("lines", () -> Files.readAllLines(path("a/text")) + " " + Files.size(path("a/text")));
        show("missing", () -> Files.readString(path("none")));
        show("a folder", () -> Files.readAllBytes(path("a")));
        show("exists", () -> Files.createFile(path("a/text")));
        show("under a file", () -> Files.createDirectory(path("a/text/x")));
        show("not empty", () -> Files.deleteIfExists(path("a")));
        show("not a folder", () -> Files.list(path("a/text")));
        show("uri", () -> Path.of(path("a b").toUri()));
    }

    static void links() throws IOException {
        Path link = Files.createSymbolicLink(path("link"), Path.of("a/text"));
        show("target", () -> Files.readSymbolicLink(link) + " " + link.toRealPath());
        show("canonical", link.toFile()::getCanonicalPath);
        show("kind", () -> Files.isRegularFile(link) + " " + Files.isRegularFile(link, NOFOLLOW_LINKS));
        show("not followed", () -> Files.newInputStream(link, NOFOLLOW_LINKS));
        show("not a link", () -> Files.readSymbolicLink(path("a")));
        Files.createLink(path("hard"), path("a/text"));
        show("hard", () -> Files.isSameFile(link, path("hard")) + " " + Files.getAttribute(link, "unix:nlink"));
        Path loop = Files.createSymbolicLink(path("loop"), Path.of("loop"));
        show("loop", () -> Files.size(loop));
    }

    static void attributes() throws IOException {
        Path text = path("a/text");
        show("private", () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(root)));
        Files.setPosixFilePermissions(text, PosixFilePermissions.fromString("rwxr-----"));
        Files.setLastModifiedTime(text, FileTime.from(Instant.parse("2001-02-03T04:05:06.789012345Z")));
        show("attributes", () -> new TreeMap<>(Files.readAttributes(text, "unix:lastModifiedTime,mode,size,isOther")));
        Files.getFileAttributeView(path("link"), BasicFileAttributeView.class, NOFOLLOW_LINKS)
                .setTimes(FileTime.fromMillis(1500), null, null);
        show("link's time", () -> Files.getLastModifiedTime(path("link"), NOFOLLOW_LINKS));
        PosixFileAttributes posix = Files.readAttributes(text, PosixFileAttributes.class);
        show("owner", () -> Files.getOwner(Files.setOwner(text, posix.owner())) + " " + posix.group());
        UserPrincipalLookupService accounts = root.getFileSystem().getUserPrincipalLookupService();
        show("user", () -> accounts.lookupPrincipalByName("root"));
        show("group", () -> accounts.lookupPrincipalByGroupName("root"));
        show("no account", () -> accounts.lookupPrincipalByName("no such user"));
        show("store", () -> Files.getFileStore(root).type() + " " + Files.getFileStore(root).getBlockSize());
        // Not every file system has these, but both runs use the same one.
        show("extended", () -> {
            Files.setAttribute(text, "user:colour", new byte[] {1, 2});
            UserDefinedFileAttributeView view = Files.getFileAttributeView(text, UserDefinedFileAttributeView.class);
            String found = view.list() + Arrays.toString((byte[]) Files.getAttribute(text, "user:colour"));
            view.delete("colour");
            return found + view.list();
        });
    }

    static void copies() throws IOException {
        Path copy = Files.copy(path("a/text"), path("copy"), COPY_ATTRIBUTES);
        show("copy", () -> Files.mismatch(copy, path("hard")) + " " + Files.getLastModifiedTime(copy));
        show("onto a file", () -> Files.copy(path("hard"), copy));
        show("of a link", () -> Files.isSymbolicLink(Files.copy(path("link"), path("link2"), NOFOLLOW_LINKS)));
        show("move", () -> Files.move(copy, path("a/b/moved"), ATOMIC_MOVE));
        show("move onto a folder", () -> Files.move(path("hard"), path("a"), REPLACE_EXISTING));
        try (DirectoryStream<Path> folder = Files.newDirectoryStream(root, "link?")) {
            folder.forEach(entry -> show("matched", () -> entry));
        }
        try (var folder = (SecureDirectoryStream<Path>) Files.newDirectoryStream(path("a"))) {
            folder.move(Path.of("b/moved"), folder, Path.of("up"));
            folder.deleteDirectory(Path.of("b"));
        }
        show("tree", FileTrees::tree);
    }

    static void watching() throws Exception {
        try (WatchService watcher = root.getFileSystem().newWatchService()) {
            root.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.createFile(path("watched"));
            WatchKey key = watcher.take();
            key.pollEvents().forEach(event -> System.out.println(event.kind() + " " + event.context()));
            key.cancel();
        }
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory("trees").toRealPath();
        try {
            contents();
            links();
            attributes();
            copies();
            watching();
        } finally {
            List<Path> paths = tree();
            for (int i = paths.size() - 1; i >= 0; i--) {
                Files.delete(paths.get(i));
            }
        }
        System.out.println(Files.notExists(root));
    }
}
