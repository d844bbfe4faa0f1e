package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Every form of `dup`, `pop` and `swap` (JVMS 6.5), and operands that cross edges. */
public final class StackShapes implements Opcodes {
    /** An instruction, then the kinds on the stack before and after it, bottom first. */
    private static final String[] FORMS = {"pop if i", "pop2 iif i", "pop2 id i", "swap if fi", "dup f ff",
        "dup_x1 if fif", "dup_x2 iif fiif", "dup_x2 li ili", "dup2 if ifif", "dup2 l ll", "dup2_x1 iif ifiif",
        "dup2_x1 id did", "dup2_x2 ifii iiifii", "dup2_x2 ifl lifl", "dup2_x2 dif ifdif", "dup2_x2 ld dld"};

    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            for (String form : FORMS) shuffle(c, form.split(" "));
            acrossEdges(c);
        }
    }

    private static void shuffle(ClassBuilder c, String[] form) {
        StringBuilder code = new StringBuilder();
        for (char kind : form[1].toCharArray()) {
            code.append("iinc 0 10; iload 0; dup; note\n").append(kind == 'i' ? "" : "i2" + kind + "\n");
        }
        code.append("iload 0; push 1; iand; ifeq merge; push -1; note; merge: " + form[0] + "\n");
        for (char kind : new StringBuilder(form[2]).reverse().toString().toCharArray()) {
            code.append(kind == 'i' ? "" : kind + "2i\n").append("note\n");
        }
        c.probe(form[0] + "_" + form[1], code + "push 0; ireturn");
    }

    private static void acrossEdges(ClassBuilder c) {
        c.probe("loopOnTheStack", """
            push 1L; iload 0
            top: dup; ifle done; dup_x2; i2l; lmul; dup2_x1; pop2; push 1; isub; goto top
            done: pop; l2i; ireturn""");
        c.probe("swapEachRound", """
            push 1 20
            top: swap; iinc 0 -1; iload 0; ifge top; isub; ireturn""");
        c.probe("loadedBeforeTheStore", """
            iload 0; iinc 0 5; iload 0; push 9; istore 0; iload 0; imul; isub; ireturn""");
        c.probe("intoASwitch", """
            push "text" 2.5d; iload 0; dup; tableswitch 1 other a b
            a: pop; pop2; push 1.5d 7; goto other
            b: ineg
            other: i2d; dmul; d2i; swap; invokevirtual java/lang/String.length ()I; iadd; ireturn""");
        c.probe("leftBehindAtReturn", """
            push 1L "junk" 12; iload 0; idiv; iload 0; ireturn""");
        c.probe("deadOperandOfTwoClasses", """
            iload 0; ifeq other; push "s"; goto merge
            other: push 1; newarray int
            merge: iload 0; push 2; if_icmpeq done; pop; push null
            done: pop; iload 0; ireturn""");
        c.probe("discardedByAnException", """
            catch try end failed any
            push 5L 7
            try: iload 0; idiv; iload 0; push 2; failIfEqual
            end: i2l; ladd; l2i; ireturn
            failed: pop; push -1; ireturn""");
        StringBuilder deep = new StringBuilder("iinc 0 1; iload 0; dup; i2l; mix\n".repeat(300));
        c.probe("deep", deep + "iload 0; push 302; if_icmpeq merge; ineg; merge:\n" + "isub\n".repeat(299) + "ireturn");
    }
}
