package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;

/** Methods at the limit of 65,535 bytes, which no optimizer can shorten. */
public final class LongestMethods {
    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            c.probe("longest", Limits.STEP.repeat(13_106) + "iload 0; ireturn");
            // Values reused through the stack: written with locals instead, this would not fit.
            c.probe("longestOnTheStack", "iload 0; push 7\n" + "dup_x1; iadd; swap; dup_x1; ixor\n".repeat(13_100)
                + "isub; ireturn");
        }
    }
}
