package cortado.gradle;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What {@code cortado named-files} printed. */
final class NamedFiles {
    final List<File> inputs = new ArrayList<>();
    /** False if one is written, or if the list may lack some. */
    final boolean areAllInputs;

    NamedFiles(byte[] printed, boolean isComplete) {
        boolean hasOutput = false;
        for (String record : new String(printed, StandardCharsets.UTF_8).split("\0")) {
            if (record.startsWith("<")) {
                inputs.add(new File(record.substring(1)));
            }
            hasOutput |= record.startsWith(">");
        }
        areAllInputs = isComplete && !hasOutput;
    }
}
