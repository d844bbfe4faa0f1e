package bytecode.cases;

import static bytecode.cases.Limits.each;

import bytecode.ClassBuilder;
import bytecode.Program;
import bytecode.Program.Presence;
import org.objectweb.asm.Opcodes;

/** What fits only while methods and classes stay apart: code, constants, a string and arguments. And long chains. */
public final class InliningLimits implements Opcodes {
    private static final int DEPTH = 300;

    public static void write(Program program) {
        ClassBuilder c = program.add(V17);
        code(c);
        constants(program, c);
        text(c);
        arguments(program, c);
        chains(program, c);
    }

    /** Each part has one caller, and together they have 80,000 bytes. */
    private static void code(ClassBuilder c) {
        for (int part = 0; part < 400; part++) {
            c.method(ACC_STATIC, "part" + part, "(I)V", "iload 0; push -1; failIfEqual\n".repeat(40) + "return");
        }
        c.probe("parts", each(400, i -> "iload 0; invokestatic this.part" + i + " (I)V") + "iload 0; ireturn");
    }

    /** A long takes two entries, so any two of these pools together overflow. */
    private static void constants(Program program, ClassBuilder c) {
        for (int pool = 0; pool < 2; pool++) {
            ClassBuilder holder = program.add(V17, "Pool" + pool, Program.OBJECT, Presence.INPUT);
            for (int part = 0; part < 34; part++) {
                long first = 1000 + pool * 100_000 + part * 500;
                holder.method(ACC_STATIC, "part" + part, "()V", each(500, i -> "push " + (first + i) + "L; mix")
                    + "return");
            }
            c.probe("pool" + pool, each(34, i -> "invokestatic " + holder.name() + ".part" + i + " ()V")
                + "iload 0; ireturn");
        }
    }

    /** Two bytes a character in a class file, so each half fits and the whole does not. */
    private static void text(ClassBuilder c) {
        c.method(ACC_STATIC, "half", "()Ljava/lang/String;", "push \"" + "é".repeat(20_000) + "\"; areturn");
        String append = "invokestatic this.half ()Ljava/lang/String;\n"
            + "invokevirtual java/lang/StringBuilder.append (Ljava/lang/String;)Ljava/lang/StringBuilder;\n";
        c.probe("joined", "new java/lang/StringBuilder; dup; invokespecial java/lang/StringBuilder.<init> ()V\n"
            + append.repeat(2)
            + "invokevirtual java/lang/StringBuilder.toString ()Ljava/lang/String;\n"
            + "invokevirtual java/lang/String.hashCode ()I; ireturn");
    }

    /** These constructors have no room for a parameter that would tell them apart. */
    private static void arguments(Program program, ClassBuilder c) {
        String descriptor = "(" + "I".repeat(254) + ")V";
        for (int twin = 0; twin < 2; twin++) {
            ClassBuilder wide = program.add(V17, "Wide" + twin, Program.OBJECT, Presence.INPUT);
            wide.method(ACC_PUBLIC, "<init>", descriptor, "aload 0; invokespecial java/lang/Object.<init> ()V\n"
                + each(254, i -> "iload " + (i + 1) + "; i2l; mix") + "push " + twin + "; note; return");
            String make = "new " + wide.name() + "; dup\n" + each(254, i -> "iload 0; iinc 0 1")
                + "invokespecial " + wide.name() + ".<init> " + descriptor
                    + "; invokevirtual java/lang/Object.hashCode ()I; pop\n";
            c.probe("wide" + twin, make.repeat(2) + "iload 0; ireturn");
        }
    }

    /** Calls that nest, with a line each, and classes that each have one subclass. */
    private static void chains(Program program, ClassBuilder c) {
        for (int i = 0; i < DEPTH; i++) {
            String next = i + 1 < DEPTH ? "invokestatic this.link" + (i + 1) + " (I)I" : "dup; push 4; failIfEqual";
            c.method(ACC_STATIC, "link" + i, "(I)I", "line " + (i + 1) + "; iload 0; " + next
                + "; push 1; iadd; ireturn");
        }
        c.probe("calls", "line 999; iload 0; invokestatic this.link0 (I)I; ireturn");
        int levels = DEPTH / 6;
        for (int i = 0; i < levels; i++) {
            String parent = i == 0 ? Program.OBJECT : "Level" + (i - 1);
            String above = i == 0 ? "push 0" : "aload 0; invokespecial " + parent + ".depth ()I";
            program.add(V17, "Level" + i, parent, Presence.INPUT).withDefaultConstructor()
                .method(ACC_PUBLIC, "depth", "()I", above + "; push 1; iadd; ireturn");
        }
        String last = "Level" + (levels - 1);
        c.probe("classes", "new " + last + "; dup; invokespecial " + last
            + ".<init> ()V; invokevirtual Level0.depth ()I; ireturn");
    }
}
