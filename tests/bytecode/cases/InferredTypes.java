package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import bytecode.Program.Presence;
import org.objectweb.asm.Opcodes;

/** Code that the JVM accepts, and that a verifier of typed instructions with no frames would not. */
public final class InferredTypes implements Opcodes {
    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            c.probe("storeInNull", "push null; push 0; iload 0; push 1000; imul; bastore; push 0; ireturn");
            c.probe("loadFromNull", "push null; push 0; aaload; push 1; laload; l2i; ireturn");
            c.probe("nullAroundALoop", """
                push null; astore 1; top: iinc 0 -1; iload 0; ifle done; aload 1; push 0; aaload; astore 1; goto top
                done: aload 1; push 0; baload; ireturn""");
            c.probe("testOfNull",
                "push null; instanceof java/lang/String; ifeq no; push 0; ireturn; no: push 7; ireturn");
            c.probe("impossibleTest", """
                push "text"; astore 1; aload 1; instanceof java/lang/Integer; ifeq no; push 0; ireturn
                no: aload 1; invokevirtual java/lang/String.length ()I; ireturn""");
            c.method(ACC_STATIC, "charAsByte", "(C)B", "iload 0; ireturn");
            c.method(ACC_STATIC, "flagOrLetter", "(Z)C", "iload 0; dup; ifne end; pop; push 100; end: ireturn");
            c.probe("narrowAsNarrow", "iload 0; push 90; imul; i2c; invokestatic this.charAsByte (C)B; ireturn");
            c.probe("mergedNarrow", "iload 0; push 1; iand; invokestatic this.flagOrLetter (Z)C; ireturn");
        }
        specialCalls(program);
    }

    private static void specialCalls(Program program) {
        ClassBuilder above = null;
        for (int level = 0; level < 4; level++) {
            String parent = above == null ? Program.OBJECT : above.name();
            above = program.add(V1_8, "Special" + level, parent, Presence.INPUT).withDefaultConstructor();
            above.method(ACC_PUBLIC, "level", "()I", "push " + level + "; ireturn");
            if (level == 2) {
                above.method(ACC_PUBLIC, "both", "()I", """
                    aload 0; invokespecial this.level ()I; push 10; imul
                    aload 0; invokespecial Special0.level ()I; iadd; ireturn""");
            }
        }
        above.probe("pastOverrides",
            "new this; dup; invokespecial this.<init> ()V; invokevirtual this.both ()I; ireturn");
    }
}
