package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import bytecode.Program.Presence;
import org.objectweb.asm.Opcodes;

/** Classes that are there, but that the JVM refuses to load. An unused array of one still throws. */
public final class UnloadableClasses implements Opcodes {
    public static void write(Program program) {
        program.add(V1_8, "ExtendsFinal", "java/lang/String", Presence.INPUT);
        program.add(V1_8, "ExtendsInterface", "java/lang/Runnable", Presence.INPUT);
        program.add(V1_8, "BelowUnloadable", "ExtendsInterface", Presence.INPUT);
        for (ClassBuilder c : program.addOldAndNew()) {
            for (String name : new String[] {"ExtendsFinal", "BelowUnloadable"}) {
                c.probe("unused" + name, "iload 0; ifeq skip; push 0; anewarray " + name + "; pop; skip: iload 0; ireturn");
            }
        }
    }
}
