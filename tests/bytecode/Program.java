package bytecode;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/** A folder of generated classes, with a main class of the folder's name that runs all their probes. */
public final class Program implements Opcodes {
    public static final String OBJECT = "java/lang/Object";

    /** Where a class is to be found. */
    public enum Presence {
        INPUT,
        /** In the folder's sibling `NAME.lib`, which only the JVM is given. */
        RUN_TIME_ONLY,
        NOWHERE,
    }

    private final String name;
    private final Map<String, ClassBuilder> classes = new LinkedHashMap<>();
    private final Map<String, Presence> presences = new HashMap<>();

    Program(String name) {
        this.name = name;
    }

    public ClassBuilder add(int version, String className, String superclass, Presence presence) {
        ClassBuilder builder = new ClassBuilder(this, version, className, superclass);
        classes.put(className, builder);
        presences.put(className, presence);
        return builder;
    }

    public ClassBuilder add(int version) {
        return add(version, name + "V" + (version & 0xffff), OBJECT, Presence.INPUT);
    }

    /** Adds one class for each of HotSpot's verifiers: by type inference, and by frames. */
    public List<ClassBuilder> addOldAndNew() {
        return List.of(add(V1_5), add(V17));
    }

    /** Returns the nearest superclass of both, or null if neither is generated. */
    String sharedSuperclass(String a, String b) {
        if (!classes.containsKey(a) && !classes.containsKey(b)) return null;
        for (String up = a; up != null; up = parent(up)) {
            for (String other = b; other != null; other = parent(other)) if (up.equals(other)) return up;
        }
        return OBJECT;
    }

    private String parent(String className) {
        return classes.containsKey(className) ? classes.get(className).superclass() : null;
    }

    /** `library` gets the classes that only the JVM is given. */
    void write(Path folder, Path library) throws IOException {
        StringBuilder calls = new StringBuilder();
        for (ClassBuilder each : classes.values()) {
            if (each.hasProbes()) calls.append("invokestatic " + each.name() + ".run ()V\n");
        }
        add(V1_8, name, OBJECT, Presence.INPUT)
            .method(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", calls + "return");
        for (ClassBuilder each : classes.values()) {
            Presence presence = presences.get(each.name());
            if (presence == Presence.NOWHERE) continue;
            save(presence == Presence.INPUT ? folder : library, each.name(), each.finish());
        }
        for (String support : List.of(Assembler.TRACE, "bytecode/runtime/AttributeReader")) {
            try (InputStream in = Program.class.getResourceAsStream("/" + support + ".class")) {
                save(folder, support, in.readAllBytes());
            }
        }
    }

    private static void save(Path folder, String className, byte[] bytes) throws IOException {
        Path file = folder.resolve(className + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
    }
}
