package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.ClassBuilder.Site;
import bytecode.Program;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Method references to what only their own class may call. For these javac writes a lambda instead. */
public final class RestrictedTargets implements Opcodes {
    private static final String TYPE = "Ljava/lang/invoke/MethodType;", LIST = "java/util/ArrayList";
    private static final Handle FACTORY = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
        ClassBuilder.BOOTSTRAP_START + TYPE + TYPE + "Ljava/lang/invoke/MethodHandle;" + TYPE
            + ")Ljava/lang/invoke/CallSite;", false);
    private static final String GET = "invokeinterface java/util/function/IntSupplier.getAsInt ()I";

    public static void write(Program program) {
        String name = "RestrictedTargets$List";
        ClassBuilder c = program.add(V1_8, name, LIST, Program.Presence.INPUT).withDefaultConstructor();
        String make = "new this; dup; invokespecial this.<init> ()V; ";
        Type supplies = Type.getMethodType("()I");

        Type consumes = Type.getMethodType("(I)V");
        c.define("protected", new Site("accept", "(L" + name + ";I)Ljava/util/function/IntConsumer;", FACTORY, consumes,
            new Handle(H_INVOKEVIRTUAL, name, "removeRange", "(II)V", false), consumes));
        c.probe("inherited", make + """
            push 0; site protected; iload 0
            invokeinterface java/util/function/IntConsumer.accept (I)V; push 0; ireturn""");

        c.method(ACC_PRIVATE | ACC_SYNTHETIC, "lambda$called$0", "()I", "push 7; ireturn");
        c.define("called", new Site("getAsInt", "(L" + name + ";)Ljava/util/function/IntSupplier;", FACTORY, supplies,
            new Handle(H_INVOKESPECIAL, name, "lambda$called$0", "()I", false), supplies));
        c.probe("alsoCalled", make + "dup; site called; " + GET
            + "; swap; invokespecial this.lambda$called$0 ()I; iadd; ireturn");
    }
}
