package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Instructions that the JVM leaves less typed than DEX does, and constants that DEX leaves less typed than the JVM. */
public final class UntypedValues implements Opcodes {
    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            arrays(c);
            constants(c);
        }
    }

    private static void arrays(ClassBuilder c) {
        for (String prefix : new String[] {"b", "i", "f", "l", "d"}) {
            String use = switch (prefix) {
                case "b", "i" -> "";
                default -> prefix + "2i";
            };
            c.probe(prefix + "OfNull", "iload 0; ifeq done; push null 0; " + prefix + "aload; " + use
                + "\nireturn; done: push 5; ireturn");
        }
        c.probe("storeInNull", "iload 0; ifeq done; push null 0; iload 0; bastore; done: push 5; ireturn");
        c.probe("rowOfNull", "push null 0; aaload; iload 0; baload; ireturn");
        for (String name : new String[] {"byte", "char", "short"}) {
            // The verifier comes to the store with null first.
            c.probe(name + "AfterNull", """
                push null; astore 1
                top: iload 0; push 2; if_icmpgt make; aload 1; push 0; iload 0; push 98431; imul; i2@; @astore
                aload 1; push 0; @aload; ireturn
                make: push 1; newarray NAME; astore 1; iinc 0 -2; goto top"""
                .replace("NAME", name).replace('@', name.charAt(0)));
        }
        for (String type : new String[] {"boolean Z", "byte B"}) {
            String name = type.split(" ")[0], array = "[" + type.split(" ")[1];
            c.probe(name + "OrNull", "push null; astore 1; iload 0; push 2; if_icmplt use\n"
                + "push 3; newarray " + name + "; astore 1\n"
                + "use: aload 1; push 1 1; bastore; aload 1; iload 0; push 2; isub; baload; ireturn");
            c.probe(name + "InLoop", "push null; astore 1; push 0; istore 2\n"
                + "top: aload 1; ifnull make; iload 2; aload 1; push 0; baload; iadd; istore 2\n"
                + "make: push 1; newarray " + name + "; dup; astore 1; push 0 1; bastore\n"
                + "iinc 0 -1; iload 0; ifge top; iload 2; ireturn");
            c.probe(name + "Row", "push 2 2; multianewarray 2 [" + array + "; astore 1\n"
                + "aload 1; push 1; aaload; push 0 1; bastore; aload 1; iload 0; aaload; push 0; baload; ireturn");
        }
    }

    private static void constants(ClassBuilder c) {
        String all = "(IFLjava/lang/Object;ZJD)V";
        c.method(ACC_STATIC, "all", all, """
            iload 0; note; fload 1; invokestatic java/lang/Float.floatToRawIntBits (F)I; note; aload 2; show; iload 3; note
            lload 4; mix; dload 6; invokestatic java/lang/Double.doubleToRawLongBits (D)J; mix; return""");
        c.probe("zeros", "push 0 0f null 0 0L 0d; invokestatic this.all " + all + "; push 0; ireturn");
        c.probe("sameBits", "push 1065353216 1f null 1 4607182418800017408L 1d; invokestatic this.all " + all
            + "; push 1065353216; ireturn");
        c.probe("zerosInPhis", """
            push 0; istore 1; push 0f; fstore 2; push null; astore 3; push 0L; lstore 4; push 0d; dstore 6
            top: iload 1; fload 2; aload 3; push 0; lload 4; dload 6; invokestatic this.all ALL
            iinc 0 -1; iload 0; iflt done; iload 0; push 1; iand; ifeq even
            push 0; istore 1; fload 2; push 1f; fadd; fstore 2; push "odd"; astore 3; push 0d; dstore 6; goto top
            even: iinc 1 1; push 0f; fstore 2; push null; astore 3; lload 4; l2d; dstore 6; push 1L; lstore 4; goto top
            done: iload 1; ireturn""".replace("ALL", all));
        c.probe("zerosInHandler", """
            catch from to handler any
            push 0; istore 1; push 0f; fstore 2; push null; astore 3
            from: iload 0; push 1; failIfEqual; push 7; istore 1; iload 0; push 2; failIfEqual
            push 2f; fstore 2; iload 0; push 3; failIfEqual; push "late"; astore 3; iload 0; push 4; failIfEqual
            to: push 0; ireturn
            handler: pop; iload 1; fload 2; aload 3; push 0 0L 0d; invokestatic this.all ALL; push 1; ireturn"""
            .replace("ALL", all));
        c.probe("comparedZeros", """
            push null; astore 1; push 0; istore 2; iload 0; ifeq test; push "text"; astore 1; iload 0; istore 2
            test: aload 1; push null; if_acmpne other; iload 2; push 0; if_icmpne other; push 1; ireturn
            other: iload 2; i2f; push 0f; fcmpl; ireturn""");
    }
}
