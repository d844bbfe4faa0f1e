package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Objects before their constructor call: in locals, across branches, and with several calls or none. */
public final class Uninitialized implements Opcodes {
    private static final String BUILDER = "java/lang/StringBuilder";
    private static final String SUPER = "invokespecial java/lang/Object.<init> ()V";

    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            allocations(c);
            constructors(c);
        }
        backwardJumps(program.add(V11));
    }

    private static void allocation(ClassBuilder c, String name, String code) {
        c.probe(name, code.replace("NEW", "new " + BUILDER).replace("INIT", "invokespecial " + BUILDER + ".<init>")
            .replace("LENGTH", "invokevirtual " + BUILDER + ".length ()I"));
    }

    private static void allocations(ClassBuilder c) {
        allocation(c, "copiesInLocals", """
            NEW; dup; astore 1; dup; astore 2; iload 0; ifeq merge; push 1; note
            merge: aload 1; push "ab"; INIT (Ljava/lang/String;)V; LENGTH; aload 2; LENGTH; iadd; ireturn""");
        allocation(c, "twoConstructorCalls", """
            NEW; astore 1; iload 0; ifeq empty; aload 1; push "abc"; INIT (Ljava/lang/String;)V; goto merge
            empty: aload 1; INIT ()V
            merge: aload 1; LENGTH; ireturn""");
        allocation(c, "equalCallsOnTwoAllocations", """
            iload 0; ifeq other; NEW; dup; push 1; note; INIT ()V; LENGTH; ireturn
            other: NEW; dup; push 2; note; INIT ()V; LENGTH; ireturn""");
        allocation(c, "initializedInReverse", """
            NEW; NEW; dup2; swap; iload 0; ifeq merge; push 1; note
            merge: push "a"; INIT (Ljava/lang/String;)V; push "bcd"; INIT (Ljava/lang/String;)V
            LENGTH; swap; LENGTH; isub; ireturn""");
        allocation(c, "neverInitialized", """
            NEW; iload 0; push 2; if_icmplt drop; dup; INIT ()V; LENGTH; ireturn
            drop: pop; NEW; astore 1; push -1; ireturn""");
        allocation(c, "testedForNull", """
            NEW; dup; ifnull never; dup; INIT ()V; LENGTH; ireturn
            never: pop; push -1; ireturn""");
        allocation(c, "constructorThrows", """
            catch try end failed any
            push null; astore 1
            loop: NEW; dup; iload 0; push 2; isub
            try: INIT (I)V
            end: astore 1; iload 0; ireturn
            failed: pop; aload 1; show; iinc 0 1; goto loop""");
    }

    /** Only the verifier that reads frames lets an uninitialized object cross a backward jump. */
    private static void backwardJumps(ClassBuilder c) {
        allocation(c, "allocatedAfterItsCall", """
            goto allocate
            initialize: dup; push "xy"; INIT (Ljava/lang/String;)V; LENGTH; ireturn
            allocate: push 1; note; NEW; iload 0; ifeq initialize; push 2; note; goto initialize""");
        allocation(c, "waitsThroughALoop", """
            NEW; dup; astore 1
            top: iload 0; note; iinc 0 -1; iload 0; ifgt top; INIT ()V; aload 1; LENGTH; ireturn""");
    }

    private static void constructor(ClassBuilder c, String name, String type, String code) {
        c.method(0, "<init>", "(" + type + ")V", code.replace("SUPER", SUPER));
        c.probe(name, "new this; dup; iload 0; invokespecial this.<init> (" + type + ")V; getfield this.value I; ireturn");
    }

    private static void constructors(ClassBuilder c) {
        c.field(0, "value", "I");
        constructor(c, "twoSuperCalls", "I", """
            iload 1; ifeq other; aload 0; SUPER; push 1; goto merge
            other: aload 0; push 2; invokespecial this.<init> (S)V; aload 0; getfield this.value I
            merge: aload 0; swap; putfield this.value I; return""");
        constructor(c, "fieldsBeforeSuper", "S", """
            aload 0; push 5; putfield this.value I; iload 1; ifeq call; aload 0; iload 1; putfield this.value I
            call: aload 0; SUPER; aload 0; dup; getfield this.value I; push 3; imul; putfield this.value I; return""");
        constructor(c, "pathThatOnlyThrows", "B", """
            iload 1; push 2; if_icmplt fail; aload 0; SUPER; return
            fail: iload 1; ifeq throw; push 1; note
            throw: push null; athrow""");
        constructor(c, "thisInAnotherSlot", "C", """
            aload 0; astore 2; iload 1; ifeq call; push 1; note
            call: aload 2; SUPER; push 0; istore 0; aload 2; iload 1; putfield this.value I; return""");
        constructor(c, "handlerBeforeSuper", "Z", """
            catch try end failed java/lang/ArithmeticException
            try: push 1; iload 1; idiv; istore 2
            end: aload 0; SUPER; aload 0; iload 2; putfield this.value I; return
            failed: push 1; note; athrow""");
    }
}
