package bytecode.large;

import static bytecode.cases.Limits.each;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Over 65,536 strings, so that those which sort last need `const-string/jumbo`. It is a unit longer, which moves
 * branches out of their reach, payloads off their alignment, try ranges and lines.
 */
public final class ManyStrings implements Opcodes {
    private static final int STRINGS_A_CLASS = 33_000;

    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            AnnotationVisitor annotation = c.annotation("LPadding;");
            AnnotationVisitor strings = annotation.visitArray("value");
            for (int i = 0; i < STRINGS_A_CLASS; i++) strings.visit(null, c.name() + i);
            strings.visitEnd();
            annotation.visitEnd();
            probes(c);
        }
    }

    private static String show(int count) {
        return each(count, i -> "push \"z" + i + "\"; show");
    }

    private static void probes(ClassBuilder c) {
        // Five units each before widening, so 24 are within the 127 of a `goto`, and afterwards they are not.
        c.probe("shortJump", "top: iload 0; push 2; if_icmpgt done\n" + show(24) + "iinc 0 2; goto top\n"
            + "done: iload 0; ireturn");
        // Likewise for the 32,767 of an `if`.
        c.probe("longBranch", "iload 0; push 4; if_icmpne done\n"
            + each(5600, i -> "push \"z" + i + "\"; invokestatic this.use (Ljava/lang/String;)V")
            + "done: iload 0; ireturn");
        c.method(ACC_STATIC, "use", "(Ljava/lang/String;)V",
            "aload 0; invokevirtual java/lang/String.hashCode ()I; i2l; mix; return");
        for (int count = 1; count <= 2; count++) {
            c.probe("switches" + count, "iload 0; tableswitch 0 other c0 c1 c2 other c0\n"
                + each(3, i -> "c" + i + ": push \"y" + i + "\"; show; iinc 0 50")
                + "other:\n" + show(count) + "iload 0; lookupswitch done 3 a 52 b 101 a 150 b 1000 a\n"
                + "a: push \"za\"; show; b: push \"A\"; show; done: iload 0; ireturn");
            c.probe("payload" + count, show(count) + "push 9; newarray long\n"
                + each(9, i -> "dup; push " + i + " " + (i * 0x1_0000_0001L) + "L; lastore")
                + "iload 0; laload; mix; push 0; ireturn");
        }
        c.probe("ranges", "catch from to handler any\nline 1\n" + show(3) + "line 2; iload 0; push 0; failIfEqual\n"
            + "from: line 3\n" + show(2) + "line 4; iload 0; push 1; failIfEqual; line 5; push \"zz\"; show\n"
            + "line 6; iload 0; push 2; failIfEqual\nto: line 7; iload 0; push 3; failIfEqual; push 0; ireturn\n"
            + "handler: caught\n" + show(1) + "push 1; ireturn");
    }
}
