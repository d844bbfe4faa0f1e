package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Ranges that overlap or cover their own handler, and handlers that are also ordinary code. */
public final class ExceptionTables implements Opcodes {
    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            ranges(c);
            handlers(c);
        }
    }

    private static void ranges(ClassBuilder c) {
        c.probe("overlapping", """
            catch a c first any
            catch b d second any
            a: iload 0; push 0; failIfEqual
            b: iload 0; push 1; failIfEqual
            c: iload 0; push 2; failIfEqual
            d: iload 0; push 3; failIfEqual; push 0; ireturn
            first: pop; push 1; ireturn
            second: pop; push 2; ireturn""");
        c.probe("outerListedFirst", """
            catch a d general java/lang/RuntimeException
            catch b c specific java/lang/IllegalStateException
            catch b c general any
            catch b c specific any
            a: iload 0; note
            b: iload 0; push 1; failIfEqual
            c: push 0
            d: ireturn
            general: pop; push 1; ireturn
            specific: pop; push 2; ireturn""");
        c.probe("rangeInsideAnExpression", """
            catch a b failed java/lang/ArithmeticException
            push 12; iload 0; idiv; push 12; iload 0; push 1; isub
            a: idiv
            b: iload 0; push 2; isub; idiv; iadd; ireturn
            failed: pop; push -1; ireturn""");
        c.probe("slotChangesKindInRange", """
            catch a b failed any
            push 1; istore 1
            a: iload 0; push 0; failIfEqual; push "s"; astore 1; iload 0; push 1; failIfEqual
            push 2L; lstore 1; iinc 0 10; iload 0; push 12; failIfEqual
            b: lload 1; l2i; ireturn
            failed: pop; iload 0; ireturn""");
        c.probe("rangeToTheEnd", """
            catch a end failed any
            goto a
            failed: pop; push -1; ireturn
            a: push 5; iload 0; irem; ireturn
            end:""");
    }

    private static void handlers(ClassBuilder c) {
        c.probe("coversItself", """
            catch try end handler java/lang/IllegalStateException
            push 0; istore 1
            try: push 0 0; failIfEqual; push -1; ireturn
            handler: pop; iinc 1 1; iinc 0 -1; iload 0; push 31; ishr; push 0; failIfEqual
            end: iload 1; ireturn""");
        c.probe("coverEachOther", """
            catch try ping ping any
            catch ping pong pong any
            catch pong end ping any
            try: push null; athrow
            ping: iinc 0 -1; iload 0; iflt done; push 1; note; athrow
            pong: push 2; note; athrow
            end: done: pop; iload 0; ireturn""");
        c.probe("fallsIntoHandler", """
            catch try end handler java/lang/RuntimeException
            try: iload 0; push 1; failIfEqual
            end: push null; iload 0; ifeq handler; pop
            new java/lang/ArithmeticException; dup; invokespecial java/lang/ArithmeticException.<init> ()V
            handler: dup; show; ifnull none; push 1; ireturn
            none: push 0; ireturn""");
        c.probe("oneHandlerForTwoTypes", """
            catch a b handler java/lang/ArithmeticException
            catch b c handler java/lang/IllegalStateException
            push 1; istore 1
            a: push 4; iload 0; idiv; istore 1
            b: iload 0; push 2; failIfEqual
            c: iload 1; ireturn
            handler: instanceof java/lang/ArithmeticException; push 10; imul; iload 1; iadd; ireturn""");
        c.probe("handlerHeadsALoop", """
            catch try handler handler any
            try: push null; athrow
            handler: iload 0; note; iinc 0 -1; iload 0; ifgt handler; pop; iload 0; ireturn""");
    }
}
