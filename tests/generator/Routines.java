package generator;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Random programs of the grammar in `routines`: few classes, whose methods have much for an optimizer to do. */
public final class Routines {
    /** In characters, of which 3,000 are much the same in all. A program of another length is drawn again. */
    private static final int SHORTEST = 6000, LONGEST = 12_000;

    private final Grammar grammar;

    public Routines(Path folder) throws IOException {
        StringBuilder rules = new StringBuilder();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.grammar")) {
            for (Path file : files) rules.append(Files.readString(file));
        }
        grammar = new Grammar(rules.toString());
    }

    /** Returns the source by the name of its class. */
    public Map<String, String> sources(long seed) {
        Dice dice = new Dice(seed);
        while (true) {
            String source = new Derivation(grammar, dice, seed).expand("program", "int");
            source = source.lines().filter(line -> !line.isBlank()).map(String::strip).collect(joining("\n"));
            if (source.length() >= SHORTEST && source.length() <= LONGEST) return Map.of("Routines" + seed, source);
        }
    }
}
