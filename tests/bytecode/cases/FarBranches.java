package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Branches, cases and handlers on both sides of the 127 and the 32,767 units that DEX's offsets reach. */
public final class FarBranches implements Opcodes {
    /** Three bytes, and three units. */
    private static final String CALL = "invokestatic this.tick ()V\n";

    public static void write(Program program) {
        ClassBuilder c = program.add(V17);
        c.method(ACC_STATIC, "tick", "()V", "push 1L; mix; return");
        for (int calls = 39; calls <= 43; calls++) c.probe("near" + calls, loop(CALL.repeat(calls)));
        c.probe("far", "catch top done handler any\n"
            + "iload 0; tableswitch 2 top done last top\n"
            + loop("iload 0; push 1; failIfEqual\n" + CALL.repeat(10_950) + "last: iload 0; note\n")
            + "\nhandler: caught; iinc 0 1; goto top");
    }

    private static String loop(String body) {
        return "top: iload 0; push 4; if_icmpgt done\n" + body + "iinc 0 3; goto top; done: iload 0; ireturn";
    }
}
