package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;

/** Wide locals, far jumps and large pools. */
public final class Limits implements Opcodes {
    /** Five bytes, which no optimizer can shorten. */
    static final String STEP = "iload 0; push -1; failIfEqual\n";

    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            many(c);
            large(c);
        }
    }

    public static String each(int count, IntFunction<String> code) {
        return IntStream.range(0, count).mapToObj(code).collect(Collectors.joining("\n", "", "\n"));
    }

    private static void many(ClassBuilder c) {
        c.probe("highestSlots", """
            iload 0; istore 65534; iload 0; i2l; lstore 255; iinc 65534 -1000
            lload 255; l2i; iload 65534; iadd; ireturn""");
        c.probe("liveLocals", each(300, i -> "iload 0; push " + i + "; ixor; istore " + (i + 1))
            + "top:\n" + each(300, i -> "iload " + (i + 1) + "; i2l; mix; iinc " + (i + 1) + " " + i)
            + "iinc 0 -2; iload 0; ifgt top; iload 300; ireturn");
        c.probe("constants", each(300, i -> "push " + (100_000 + i) + "; iload 0; imul; i2l\n"
            + "push " + (7 + i) + "L; lxor; mix\n"
            + "push \"s" + i + "\"; invokevirtual java/lang/String.hashCode ()I; i2l; mix") + "push 0; ireturn");
        String parameters = "(" + "I".repeat(255) + ")I";
        c.method(ACC_STATIC, "widest", parameters, "iload 254; iload 3; isub; iload 128; imul; ireturn");
        c.probe("arguments", each(255, i -> "iload 0; iinc 0 1") + "invokestatic this.widest " + parameters + "; ireturn");
        c.probe("cases", "iload 0; push 499; imul; tableswitch 0 c0 " + each(2000, i -> "c" + i).replace('\n', ' ')
            + "\n" + each(2000, i -> "c" + i + ": push " + i * 7 + "; ireturn"));
        c.probe("nestedBranches", each(3000, i -> "iload 0; push " + (i + 3) + "; if_icmpeq done") + "iinc 0 9\n"
            + "done: iload 0; ireturn");
    }

    private static void large(ClassBuilder c) {
        c.probe("farJumps", "top: iload 0; push 3; if_icmpgt done\n" + STEP.repeat(7000)
            + "iinc 0 2; iload 0; note; iload 0; push 3; if_icmpne top; done: iload 0; ireturn");
    }
}
