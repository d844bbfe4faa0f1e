package bytecode.large;

import bytecode.ClassBuilder;
import bytecode.Program;
import bytecode.Program.Presence;
import org.objectweb.asm.Opcodes;

/** Over 65,536 fields and as many methods, so that a class, its superclass and its callee lie in several DEX files. */
public final class ManyMembers implements Opcodes {
    private static final int CLASSES = 34;
    private static final int MEMBERS = 2000;

    public static void write(Program program) {
        for (int i = 0; i < CLASSES; i++) {
            String next = "Part" + (i + 1) % CLASSES;
            ClassBuilder c = program.add(V1_8, "Part" + i, i < 3 ? "Part" + (9 - i) : Program.OBJECT, Presence.INPUT);
            for (int member = 0; member < MEMBERS; member++) {
                c.field(ACC_STATIC, "field" + member, "I");
                c.nativeMethod("method" + member);
            }
            c.method(ACC_STATIC, "step", "(I)I", "getstatic this.field999 I; iload 0; iadd; push " + i + "; ixor; ireturn");
            c.probe("across", "iload 0; putstatic " + next + ".field999 I; push 7; invokestatic " + next
                + ".step (I)I; ireturn");
        }
    }
}
