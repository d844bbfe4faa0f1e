package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import bytecode.Program.Presence;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Attributes that no specification defines and that hold pool indices, and a version from the future. */
public final class UnknownAttributes implements Opcodes {
    private static final int FUTURE_VERSION = 75;
    /** Leaves pool entries unused, so that a writer which compacts the pool would move the others. */
    private static final String WASTEFUL = "push \"dropped\"; pop; push 123456789L; pop2; iload 0; push 0; iadd; ireturn";

    private static final class Pointer extends Attribute {
        private final String text;
        private final boolean inCode;

        Pointer(String text, boolean inCode) {
            super("Pointer");
            this.text = text;
            this.inCode = inCode;
        }

        @Override
        public boolean isCodeAttribute() {
            return inCode;
        }

        @Override
        protected ByteVector write(ClassWriter writer, byte[] code, int length, int maxStack, int maxLocals) {
            return new ByteVector().putShort(writer.newUTF8(text));
        }
    }

    public static void write(Program program) {
        ClassBuilder onClass = program.add(V1_1), onField = program.add(V1_5), onMethod = program.add(V1_8);
        ClassBuilder onCode = program.add(V17);
        onClass.attribute(new Pointer("only the class refers to this", false));
        onField.field(ACC_STATIC, "field", "I", new Pointer("only the field refers to this", false));
        onMethod.probe("marked", WASTEFUL, new Pointer("only the method refers to this", false));
        onCode.probe("marked", WASTEFUL, new Pointer("only the code refers to this", true));
        for (ClassBuilder c : new ClassBuilder[] {onClass, onField, onMethod, onCode}) {
            c.probe("wasteful", WASTEFUL);
            c.probe("read", read(c));
        }
        // No JVM here can load this class, so it is only read.
        ClassBuilder future = program.add(FUTURE_VERSION, "Future", Program.OBJECT, Presence.INPUT);
        future.method(ACC_STATIC, "wasteful", "(I)I", "iload 0; ifeq merge; iinc 0 1; merge: " + WASTEFUL);
        onCode.probe("readFuture", read(future));
    }

    private static String read(ClassBuilder c) {
        return "push \"" + c.name() + "\"; invokestatic bytecode/runtime/AttributeReader.print (Ljava/lang/String;)V\n"
            + "push 0; ireturn";
    }
}
