package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** `jsr` and `ret`, in every version that allows them. */
public final class Subroutines implements Opcodes {
    public static void write(Program program) {
        for (int version : new int[] {V1_1, V1_2, V1_3, V1_4, V1_5, V1_6}) {
            ClassBuilder c = program.add(version);
            returning(c);
            leaving(c);
            withHandlers(c);
        }
    }

    private static void returning(ClassBuilder c) {
        c.probe("twoCallers", """
            jsr double; iload 0; note; iinc 0 1; jsr double; iload 0; ireturn
            double: astore 1; iload 0; push 2; imul; istore 0; ret 1""");
        c.probe("untouchedSlotOfTwoTypes", """
            push "text"; astore 2; jsr sub; aload 2; show
            push 7L; lstore 2; jsr sub; lload 2; l2i; iload 0; iadd; ireturn
            sub: astore 1; iinc 0 3; ret 1""");
        c.probe("nested", """
            jsr outer; iinc 0 1; jsr outer; iload 0; ireturn
            outer: astore 1; jsr inner; iload 0; push 1; iand; ifeq done; jsr inner
            done: ret 1
            inner: astore 2; iload 0; push 3; imul; push 1; iadd; dup; note; istore 0; ret 2""");
        c.probe("operandsOnStack", """
            push 10; iload 0; jsr subtract; push 3; jsr subtract; ireturn
            subtract: astore 1; isub; ret 1""");
        c.probe("shuffledAddress", """
            iload 0; jsr sub; jsr sub; ireturn
            sub: swap; push 5; iadd; swap; dup; pop; astore 300; ret 300""");
        c.probe("calledInLoop", """
            push 0; istore 1; goto test
            sub: astore 2; push 2; istore 3
            again: iload 1; iload 0; iadd; istore 1; iinc 3 -1; iload 3; ifgt again; ret 2
            body: jsr sub; iinc 0 -1
            test: iload 0; ifgt body; jsr sub; iload 1; ireturn""");
    }

    private static void leaving(ClassBuilder c) {
        c.probe("neverReturns", """
            iload 0; ifeq other; jsr sub; push -1; ireturn
            other: iinc 0 9; jsr sub; push -2; ireturn
            sub: pop; iload 0; ireturn""");
        c.probe("leftByGoto", """
            jsr sub; push 1; note; iinc 0 -1; jsr sub; push 2; note
            out: iload 0; ireturn
            sub: astore 1; iload 0; push 2; if_icmpeq out; ret 1""");
        c.probe("leftAndCalledAgain", """
            loop: iinc 0 1; jsr sub; iload 0; ireturn
            sub: astore 1; iload 0; dup; note; push 3; if_icmplt loop; ret 1""");
        c.probe("twoLevelsAtOnce", """
            jsr outer; push 1; note; iinc 0 1; jsr outer; iload 0; ireturn
            outer: astore 1; jsr inner; push 2; note; goto leave
            inner: astore 2; iload 0; push 2; if_icmplt leave; ret 2
            leave: ret 1""");
        c.probe("onlyTheInnerReturns", """
            jsr outer; iinc 0 10; jsr outer; iload 0; ireturn
            outer: astore 1; iinc 0 1; jsr inner; push -1; ireturn
            inner: astore 2; iload 0; note; ret 1""");
    }

    private static void withHandlers(ClassBuilder c) {
        c.probe("tryFinally", """
            catch try end failed any
            try: iload 0; push 1; failIfEqual; iload 0; istore 1
            end: jsr finally; iload 1; ireturn
            failed: astore 2; jsr finally; aload 2; athrow
            finally: astore 3; iload 0; note; iload 0; push 2; failIfEqual; iinc 0 5; ret 3""");
        c.probe("leftByException", """
            catch try end failed java/lang/IllegalStateException
            try: jsr sub; iinc 0 1; jsr sub; iload 0; ireturn
            sub: astore 1; iload 0; push 2; failIfEqual; ret 1
            end: failed: pop; iload 0; ineg; ireturn""");
        c.probe("handlerInside", """
            catch try end failed any
            jsr sub; iinc 0 -6; jsr sub; iload 0; ireturn
            sub: astore 1
            try: push 6; iload 0; idiv; istore 0
            end: goto done
            failed: pop; push 50; istore 0
            done: ret 1""");
        c.probe("rangeCoversOnlyTheCall", """
            catch try end failed any
            try: jsr sub
            end: push 0; ireturn
            failed: pop; push 1; ireturn
            sub: astore 1; iload 0; push 3; failIfEqual; ret 1""");
        c.probe("unlocks", """
            catch try end failed any
            push "lock"; dup; astore 1; monitorenter
            try: push 8; iload 0; idiv; istore 0
            end: jsr unlock; iload 0; ireturn
            failed: astore 2; jsr unlock; aload 2; athrow
            unlock: astore 3; aload 1; monitorexit; ret 3""");
    }
}
