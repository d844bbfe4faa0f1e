package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.ClassBuilder.Site;
import bytecode.Program;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Constants and call sites that can be linked ahead of time, in forms that javac does not write. */
public final class StandardBootstraps implements Opcodes {
    private static final String OBJECT = "Ljava/lang/Object;", STRING = "Ljava/lang/String;", CLASS = "Ljava/lang/Class;";
    private static final String TYPE = "Ljava/lang/invoke/MethodType;", HANDLE = "Ljava/lang/invoke/MethodHandle;";
    private static final String SITE = ")Ljava/lang/invoke/CallSite;";

    public static void write(Program program) {
        constants(program.add(V11));
        sites(program.add(V17));
    }

    private static Handle bootstrap(String owner, String name, String rest) {
        return new Handle(H_INVOKESTATIC, "java/lang/invoke/" + owner, name, ClassBuilder.BOOTSTRAP_START + rest, false);
    }

    private static Object constant(String name, String type, String method, String rest, Object... arguments) {
        return new ConstantDynamic(name, type, bootstrap("ConstantBootstraps", method, CLASS + rest), arguments);
    }

    private static void constants(ClassBuilder c) {
        Handle max = new Handle(H_INVOKESTATIC, "java/lang/Math", "max", "(JJ)J", false);
        Object limit = constant("MAX_VALUE", "S", "getStaticFinal", ")" + OBJECT);
        c.define("called", constant("_", "D", "invoke", HANDLE + "[" + OBJECT + ")" + OBJECT, max, 7, limit));
        c.define("null", constant("_", STRING, "nullConstant", ")" + OBJECT));
        c.define("class", constant("J", CLASS, "primitiveClass", ")" + CLASS));
        c.define("enum", constant("NEW", "Ljava/lang/Thread$State;", "enumConstant", ")Ljava/lang/Enum;"));
        c.probe("standard", "constant null; show; constant class; show; constant enum; show; constant called; d2i; ireturn");

        Object inner = new ConstantDynamic("inner", "I", ClassBuilder.CONSTANT_BOOTSTRAP, "unused", 5);
        c.define("outer", new ConstantDynamic("outer", "J", ClassBuilder.CONSTANT_BOOTSTRAP, 1.5, inner));
        c.define("failing", new ConstantDynamic("failing", "I", ClassBuilder.CONSTANT_BOOTSTRAP));
        c.probe("resolvedOnce", "constant outer; l2i; ireturn");
        c.probe("failsOnce", """
            catch try end failed java/lang/BootstrapMethodError
            try: constant failing
            end: ireturn
            failed: pop; push -1; ireturn""");
    }

    private static void sites(ClassBuilder c) {
        Handle plain = bootstrap("StringConcatFactory", "makeConcat", TYPE + SITE);
        Handle recipe = bootstrap("StringConcatFactory", "makeConcatWithConstants", TYPE + STRING + "[" + OBJECT + SITE);
        c.define("plain", new Site("_", "(CZBJF" + OBJECT + ")" + STRING, plain));
        c.define("recipe", new Site("_", "(I)" + STRING, recipe, "\2<\1\0\2\2\2", "\1", 2.5, 7L, Type.getType("[I")));
        c.probe("concatenation", """
            push 97 1 -1 5L 0.5f null; site plain; show
            iload 0; site recipe; invokevirtual java/lang/String.hashCode ()I; ireturn""");

        Handle factory = bootstrap("LambdaMetafactory", "metafactory", TYPE + TYPE + HANDLE + TYPE + SITE);
        Type erased = Type.getMethodType("(" + OBJECT + ")" + OBJECT);
        Handle sum = new Handle(H_INVOKESTATIC, "java/lang/Long", "sum", "(JJ)J", false);
        c.define("unboxing", new Site("apply", "(J)Ljava/util/function/Function;", factory, erased, sum,
            Type.getMethodType("(Ljava/lang/Integer;)Ljava/lang/Long;")));
        c.probe("capturesAndUnboxes", """
            push 40L; site unboxing; iload 0; invokestatic java/lang/Integer.valueOf (I)Ljava/lang/Integer;
            invokeinterface java/util/function/Function.apply (Ljava/lang/Object;)Ljava/lang/Object;
            show; push 0; ireturn""");
    }
}
