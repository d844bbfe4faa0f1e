package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Constants whose resolution is an effect, of every kind and nested in each other. */
public final class DynamicConstants implements Opcodes {
    public static void write(Program program) {
        ClassBuilder c = program.add(V11);
        c.field(ACC_STATIC, "cell", "I");
        Object text = define(c, "text", "Ljava/lang/String;", "inner");
        Object wide = define(c, "wide", "J", 1L << 40);
        define(c, "real", "D", -0.0);
        define(c, "small", "I", 7);
        define(c, "unused", "F", 1.5f);
        define(c, "outer", "Ljava/lang/Object;", define(c, "argument", "I", 1), wide, text);
        define(c, "failing", "I");
        c.define("nothing", new ConstantDynamic("nothing", "Ljava/lang/String;", new Handle(H_INVOKESTATIC,
            "java/lang/invoke/ConstantBootstraps", "nullConstant",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;", false)));
        Handle getter = new Handle(H_GETSTATIC, c.name(), "cell", "I", false);
        c.define("getter", getter);
        c.define("type", Type.getMethodType("(IJ)V"));
        c.define("site", new Object[] {1, 2L, 3f, 4.0, "five", Type.getType("[I"), getter, text, wide});
        probes(c);
    }

    private static Object define(ClassBuilder c, String name, String descriptor, Object... arguments) {
        ConstantDynamic constant = new ConstantDynamic(name, descriptor, ClassBuilder.CONSTANT_BOOTSTRAP, arguments);
        c.define(name, constant);
        return constant;
    }

    private static void probes(ClassBuilder c) {
        c.probe("unusedStillResolves", "push 1; note; constant unused; pop; push 2; note; iload 0; ireturn");
        c.probe("usedInReverse", """
            constant small; istore 1; constant real; dstore 2; push 1; note
            iload 0; ifeq skip; push 1d; dload 2; ddiv; d2i; iload 1; iadd; ireturn
            skip: push 0; ireturn""");
        c.probe("nested", "constant outer; show; constant wide; push 38; lshr; l2i; ireturn");
        c.probe("mayBeNull", "constant nothing; ifnull yes; push 0; ireturn; yes: push 1; ireturn");
        c.probe("failureIsCaught", """
            catch try end failed java/lang/BootstrapMethodError
            try: constant failing; pop
            end: push 0; ireturn
            failed: pop; push 1; ireturn""");
        c.probe("handles", """
            constant type; show; iload 0; putstatic this.cell I
            constant getter; invokevirtual java/lang/invoke/MethodHandle.invokeExact ()I
            push 9; putstatic this.cell I; ireturn""");
        // Each instruction links separately, so equal sites are not one site.
        c.probe("equalSites", "invokedynamic site; show; invokedynamic site; pop; push 0; ireturn");
    }
}
