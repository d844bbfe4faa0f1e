package sun.nio.fs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sun.nio.cs.ISO_8859_1;

final class LinuxFileSystem$Patch {
    List<UnixMountEntry> getMountEntries(String table) {
        List<UnixMountEntry> entries = new ArrayList<>();
        String text;
        try {
            text = Files.readString(Path.of(table), ISO_8859_1.INSTANCE);
        } catch (IOException unreadable) {
            return entries;
        }
        for (String line : Util.split(text, '\n')) {
            String[] fields = Util.split(line, ' ');
            if (fields.length >= 4 && !line.startsWith("#")) {
                UnixMountEntry entry = new UnixMountEntry();
                ((UnixMountEntry$Patch) (Object) entry).fill(fields);
                entries.add(entry);
            }
        }
        return entries;
    }
}
