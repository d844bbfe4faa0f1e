package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import bytecode.Program.Presence;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Classes that the compiler cannot see: some exist at run time, and some nowhere. */
public final class MissingClasses implements Opcodes {
    public static void write(Program program) {
        ClassBuilder base = program.add(V1_8, "Base", Program.OBJECT, Presence.RUN_TIME_ONLY).withDefaultConstructor();
        base.field(ACC_PUBLIC, "value", "I");
        base.method(ACC_PUBLIC, "id", "()I", "push 0; ireturn");
        for (String name : new String[] {"Left", "Right", "Visible"}) {
            program.add(V1_8, name, "Base", name.equals("Visible") ? Presence.INPUT : Presence.RUN_TIME_ONLY)
                .withDefaultConstructor().method(ACC_PUBLIC, "id", "()I", "push " + name.length() + "; ireturn");
        }
        program.add(V1_8, "Absent", Program.OBJECT, Presence.NOWHERE);
        program.add(V1_8, "AlsoAbsent", Program.OBJECT, Presence.NOWHERE);
        for (ClassBuilder c : program.addOldAndNew()) {
            presentAtRunTime(c);
            absent(c);
        }
        neverLoaded(program.add(V11));
    }

    private static String make(String name) {
        return "new " + name + "; dup; invokespecial " + name + ".<init> ()V\n";
    }

    private static void presentAtRunTime(ClassBuilder c) {
        String merge = "iload 0; ifeq other\n" + make("Left") + "goto merge; other:\n" + make("Right") + "merge:\n";
        c.probe("mergedReceiver", merge + "invokevirtual Base.id ()I; ireturn");
        c.probe("mergedInLoop", make("Visible") + """
            astore 1
            top: aload 1; invokevirtual Base.id ()I; note
            """ + merge + "astore 1; iinc 0 -1; iload 0; ifge top; aload 1; getfield Base.value I; ireturn");
        c.probe("typeTests", merge + """
            dup; instanceof Left; note; dup; instanceof Base; note; checkcast Right; pop; push 0; ireturn""");
        c.probe("oneFieldByTwoNames", make("Visible") + """
            astore 1; aload 1; push 1; putfield Visible.value I; aload 1; iload 0; putfield Base.value I
            aload 1; getfield Visible.value I; ireturn""");
    }

    private static void absent(ClassBuilder c) {
        c.define("absent", Type.getObjectType("Absent"));
        c.field(ACC_STATIC, "present", "I");
        String[] unused = {"constant absent", "new Absent", "push 0; anewarray Absent", "getstatic Absent.value I",
            "push 0 0; multianewarray 2 [[LAbsent;", "push \"s\"; instanceof Absent",
            "push \"s\"; checkcast Absent", "push null; checkcast Absent", "getstatic this.noSuchField I",
            "push \"s\"; getfield java/lang/String.hash I", "new java/lang/Number", "push null; getfield this.present I",
            "push 0; anewarray java/lang/AbstractStringBuilder"};
        for (int i = 0; i < unused.length; i++) {
            c.probe("unusedResult" + i, "iload 0; ifeq skip\n" + unused[i] + "\npop; skip: iload 0; ireturn");
        }
    }

    /** The frames say `Object`, so the verifier loads neither class. A more precise frame could make it try. */
    private static void neverLoaded(ClassBuilder c) {
        c.probe("mergedOnAPathNotTaken", """
            push "text"; astore 1; iload 0; ifge merge; iload 0; push -1; if_icmpeq other
            """ + make("Absent") + "astore 1; goto merge; other:\n" + make("AlsoAbsent") + """
            astore 1
            merge: aload 1; show; push 0; ireturn""");
        c.probe("castKeepsAClassUnloaded", "iload 0; ifge skip\n" + make("Absent") + """
            checkcast Base; invokevirtual Base.id ()I; ireturn
            skip: push 0; ireturn""");
    }
}
