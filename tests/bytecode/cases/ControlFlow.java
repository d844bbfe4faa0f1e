package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Irreducible loops, loops at offset 0, dead code and degenerate branches. */
public final class ControlFlow implements Opcodes {
    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            c.field(ACC_STATIC, "cell", "I");
            loops(c);
            degenerate(c);
        }
    }

    private static void loops(ClassBuilder c) {
        c.probe("loopAtZero", "top: iinc 0 3; iload 0; push 10; if_icmplt top; iload 0; ireturn");
        c.probe("loopAtZeroOnceCleaned", """
            push 1; istore 1; nop
            top: iload 0; dup; note; iload 1; iadd; dup; istore 0; push 4; if_icmplt top; iload 0; ireturn""");
        c.probe("twoEntries", """
            push 1; istore 1; push 2; istore 2; iload 0; push 1; iand; ifeq second
            first: iload 1; iload 2; istore 1; istore 2; iinc 0 -1; iload 0; iflt done
            second: iload 1; push 3; imul; iload 2; iadd; istore 1; iinc 0 -1; iload 0; ifge first
            done: iload 1; push 100; imul; iload 2; iadd; ireturn""");
        c.probe("storeInTwoEntryLoop", """
            push 1; putstatic this.cell I; push 0; istore 1; iload 0; push 2; if_icmpgt write
            read: iload 1; push 10; imul; getstatic this.cell I; iadd; istore 1; iinc 0 -1; iload 0; iflt done
            write: iload 0; putstatic this.cell I; iload 0; push 3; if_icmpne read
            done: getstatic this.cell I; iload 1; iadd; ireturn""");
        c.probe("resumedInsideTry", """
            catch one done failed java/lang/IllegalStateException
            push 0L; lstore 1; push 8; istore 3
            resume: iload 0; tableswitch 0 done one two three
            one: lload 1; push 3L; lmul; lstore 1; iinc 3 -1; iload 3; ifle done
            two: lload 1; push 1L; ladd; lstore 1; iload 3; push 5; failIfEqual
            three: iinc 3 -1; iload 3; push 1; iand; ifeq two; goto one
            done: lload 1; l2i; ireturn
            failed: pop; iinc 3 -1; goto resume""");
        c.probe("parameterSlotChangesKind", """
            iload 0; i2d; dstore 0; push 2; istore 2
            top: dload 0; d2l; push 3L; ladd; lstore 0; lload 0; l2f; fstore 1; push "s"; astore 0
            fload 1; f2d; dstore 0; iinc 2 -1; iload 2; ifgt top; dload 0; d2i; ireturn""");
    }

    private static void degenerate(ClassBuilder c) {
        c.probe("deadCode", """
            catch dead live handler any
            goto live
            dead: push 1; note; goto dead
            live: iload 0; ireturn
            handler: athrow
            push 2; ireturn""");
        c.probe("bothEdgesToOneBlock", """
            iload 0; ifeq a
            a: push 6; iload 0; idiv; lookupswitch b
            b: iload 0; tableswitch 1 c c c
            c: iload 0; push 2; if_icmpeq d
            d: iload 0; push 2; if_icmpeq e; push 7; ireturn
            e: push 8; ireturn""");
        c.probe("jumpChain", """
            goto c
            a: goto e
            b: goto a
            c: iload 0; iflt spin; goto b
            spin: goto spin2
            spin2: goto spin
            e: iload 0; ireturn""");
        c.probe("deadSlotOfConflictingKinds", """
            iload 0; ifeq other; push 1L; lstore 1; goto merge
            other: push "s"; astore 2; push 1f; fstore 1
            merge: iload 0; ireturn""");
        c.probe("switchPaddings", """
            iload 0; lookupswitch a 1 x
            a: nop; iload 0; lookupswitch b 2 x
            b: nop; nop; iload 0; tableswitch 3 c x
            c: nop; nop; nop; iload 0; tableswitch 2147483647 d x
            d: push -1; ireturn
            x: iload 0; ireturn""");
    }
}
