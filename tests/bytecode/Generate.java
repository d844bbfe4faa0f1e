package bytecode;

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
            program.write(Path.of(args[0]));
        }
    }

    private static Class<?> generator(String name) throws ClassNotFoundException {
        boolean isLarge = Generate.class.getResource("large/" + name + ".class") != null;
        return Class.forName((isLarge ? "bytecode.large." : "bytecode.cases.") + name);
    }
}
