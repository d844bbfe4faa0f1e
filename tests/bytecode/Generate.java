package bytecode;

import java.io.IOException;
import java.nio.file.Path;

/** `Generate FOLDER NAME...` writes a program for each name: a class of `cases` or `large`, or `Random` and a seed. */
public final class Generate {
    private static final String RANDOM = "Random";

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < args.length; i++) {
            String name = args[i];
            Program program = new Program(name);
            if (name.startsWith(RANDOM)) RandomClass.write(program, Long.parseLong(name.substring(RANDOM.length())));
            else generator(name).getMethod("write", Program.class).invoke(null, program);
            program.write(Path.of(args[0], name), Path.of(args[0], name + ".lib"));
        }
    }

    /** Writes the program `BytecodeSEED`, which has few methods and can share its folder with others. */
    public static void small(long seed, Path folder) throws IOException {
        Program program = new Program("Bytecode" + seed);
        RandomClass.writeSmall(program, seed);
        program.write(folder, folder);
    }

    private static Class<?> generator(String name) throws ClassNotFoundException {
        boolean isLarge = Generate.class.getResource("large/" + name + ".class") != null;
        return Class.forName((isLarge ? "bytecode.large." : "bytecode.cases.") + name);
    }
}
