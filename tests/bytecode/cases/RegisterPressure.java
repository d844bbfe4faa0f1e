package bytecode.cases;

import static bytecode.cases.Limits.each;

import bytecode.ClassBuilder;
import bytecode.Program;
import java.util.function.IntFunction;
import org.objectweb.asm.Opcodes;

/**
 * More live values than the 16 and the 256 registers that most DEX instructions can name. Values come in groups of an
 * int, a long, an object, a double and an array. Every group meets every instruction, so some are in high registers.
 */
public final class RegisterPressure implements Opcodes {
    private static final int GROUP_SLOTS = 7;
    private static final int FIRST_SLOT = 2;

    public static void write(Program program) {
        ClassBuilder c = program.add(V17);
        String self = "L" + c.name() + ";";
        c.field(0, "narrow", "I");
        c.field(0, "wide", "J");
        c.method(0, "<init>", "(I)V", """
            aload 0; invokespecial java/lang/Object.<init> ()V; aload 0; iload 1; putfield this.narrow I; return""");
        c.method(ACC_STATIC, "opaque", "(I)I", "iload 0; i2l; mix; iload 0; ireturn");
        c.method(ACC_STATIC, "opaque", "(J)J", "lload 0; mix; lload 0; lreturn");
        c.method(ACC_STATIC, "opaque", "(D)D", "dload 0; d2l; mix; dload 0; dreturn");
        c.method(0, "twice", "(IIJJ" + self + "D)J", """
            iload 1; iload 2; imul; aload 7; getfield this.narrow I; iadd; i2l; mix
            dload 8; d2l; mix; lload 3; lload 5; push 1; lshl; lxor; lreturn""");
        for (int groups : new int[] {2, 3, 40}) {
            c.probe("operands" + groups, crowded(groups, each(groups, g -> operands(g, groups, self))));
            c.probe("rotation" + groups, crowded(groups, rotation(groups)));
            c.probe("handlers" + groups, crowded(groups, each(groups, g -> handler(g, groups))));
            c.probe("monitors" + groups, crowded(groups, each(groups, g -> monitor(g, groups))));
        }
        parameters(c, self);
    }

    /** `$I`, `$J`, `$L`, `$D` and `$A` are the slots of a group, `$i` and so on those of another, and `$G` its number. */
    private static String in(int group, int groups, String code) {
        int[] offsets = {0, 1, 3, 4, 6};
        int other = (group + groups / 2) % groups;
        for (int i = 0; i < offsets.length; i++) {
            code = code.replace("$" + "IJLDA".charAt(i), "" + (FIRST_SLOT + group * GROUP_SLOTS + offsets[i]))
                .replace("$" + "ijlda".charAt(i), "" + (FIRST_SLOT + other * GROUP_SLOTS + offsets[i]));
        }
        return code.replace("$G", "" + group);
    }

    /** Runs the body twice, with every value made before and used after. */
    private static String crowded(int groups, String body) {
        IntFunction<String> define = g -> in(g, groups, """
            iload 0; push $G; iadd; invokestatic this.opaque (I)I; istore $I
            iload $I; i2l; push 4294967311L; lmul; invokestatic this.opaque (J)J; lstore $J
            new this; dup; iload $I; invokespecial this.<init> (I)V; astore $L
            iload $I; i2d; invokestatic this.opaque (D)D; dstore $D
            push 2; newarray long; astore $A""");
        IntFunction<String> use = g -> in(g, groups, """
            iload $I; aload $L; getfield this.narrow I; iadd; i2l; mix; lload $J; mix; dload $D; d2l; mix
            aload $A; invokestatic java/util/Arrays.hashCode ([J)I; i2l; mix""");
        return each(groups, define) + "push 2; istore 1; top:\n" + body + "iinc 1 -1; iload 1; ifgt top\n"
            + each(groups, use) + "iload " + FIRST_SLOT + "; ireturn";
    }

    private static String operands(int group, int groups, String self) {
        return in(group, groups, """
            aload $L; aload $l; getfield this.wide J; lload $j; lneg; ladd; putfield this.wide J
            aload $a; iload $I; push 1; iand; lload $J; lastore
            aload $A; arraylength; aload $L; instanceof java/io/Serializable; iadd; iload $i; iadd; istore $I
            iload $I; iload $i; if_icmplt less$G; lload $J; iload $i; lshl; lstore $J; less$G:
            aload $L; aload $l; if_acmpeq same$G; dload $D; lload $j; l2d; dsub; dstore $D; same$G:
            aload $l; iload $I; dup; lload $J; dup2; aload $l; dload $d; invokevirtual this.twice (IIJJSELFD)J; lstore $j
            iload $i; tableswitch 1 other$G one$G other$G one$G two$G
            one$G: iinc $I 1000; two$G: iload $I; push 3; iand; push 2; ior; newarray long; astore $A; other$G:"""
            .replace("SELF", self));
    }

    /** Every value moves to the next group, so the moves at the end of the loop form cycles of pairs and singles. */
    private static String rotation(int groups) {
        String store = "astore $A; dstore $D; astore $L; lstore $J; istore $I";
        return each(groups, g -> in(g, groups, "iload $I; lload $J; aload $L; dload $D; aload $A"))
            + each(groups, g -> in((groups - g) % groups, groups, store));
    }

    private static String handler(int group, int groups) {
        return in(group, groups, """
            catch from$G to$G handler$G java/lang/RuntimeException
            from$G: line 1$G; lload $J; iload $I; push 3; iand; i2l; ldiv; lstore $j
            aload $l; astore $L; line 2$G; aload $A; iload $i; push 3; irem; laload; l2d; dstore $D
            iinc $I 1; line 3$G; iload $I; push 7; iand; push 2; failIfEqual
            to$G: goto next$G
            handler$G: caught; lload $j; dload $D; d2l; lxor; lstore $J; next$G:""");
    }

    private static String monitor(int group, int groups) {
        return in(group, groups, """
            catch from$G to$G handler$G any
            aload $L; monitorenter
            from$G: iload $i; push 3; iand; push 1; failIfEqual; lload $j; lload $J; lsub; lstore $j
            aload $L; monitorexit
            to$G: goto next$G
            handler$G: aload $L; monitorexit; pop; iinc $I 2; next$G:""");
    }

    /** Parameters arrive in the highest registers, and these and the locals are too many for any to be below 256. */
    private static void parameters(ClassBuilder c, String self) {
        int longs = 126;
        String descriptor = "(I" + "J".repeat(longs) + self + ")I";
        c.method(0, "parameters", descriptor, each(140, i -> "lload " + (2 + 2 * (i % longs)) + "; push " + i + "L; ladd\n"
            + "invokestatic this.opaque (J)J; lstore " + (255 + 2 * i))
            + "iload 1; ifle done; aload 254; iload 1; push 2; isub\n"
            + each(longs, i -> "lload " + (i % 3 == 0 ? 2 + 2 * i : 255 + i / 2 * 4))
            + "aload 0; invokevirtual this.parameters " + descriptor + "; istore 1; done:\n"
            + each(140, i -> "lload " + (255 + 2 * i) + "; mix")
            + "aload 0; getfield this.narrow I; aload 254; getfield this.narrow I; isub; iload 1; imul; ireturn");
        String object = "new this; dup; push %d; invokespecial this.<init> (I)V\n";
        c.probe("parameters", object.formatted(3) + "iload 0\n" + each(longs, i -> "iload 0; push " + i + "; iadd; i2l")
            + object.formatted(8) + "invokevirtual this.parameters " + descriptor + "; ireturn");
    }
}
