package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Locking that verifies but is not structured. HotSpot interprets such methods, and may throw. */
public final class UnbalancedMonitors implements Opcodes {
    private static final String NEW_LOCK = "new java/lang/Object; dup; invokespecial java/lang/Object.<init> ()V\n";
    private static final String HOLDS = "invokestatic java/lang/Thread.holdsLock (Ljava/lang/Object;)Z\n";

    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            c.probe("handOverHand", NEW_LOCK + "astore 1\n" + NEW_LOCK + """
                astore 2; aload 1; monitorenter; aload 2; monitorenter; aload 1; monitorexit; aload 1
                """ + HOLDS + "note; aload 2\n" + HOLDS + "aload 2; monitorexit; ireturn");
            c.probe("exitWithoutEnter", "catch try end failed java/lang/IllegalMonitorStateException\n" + NEW_LOCK + """
                iload 0; ifeq try; dup; monitorenter
                try: monitorexit
                end: push 1; ireturn
                failed: pop; push 2; ireturn""");
            c.probe("counted", NEW_LOCK + """
                astore 1; iload 0; istore 2
                enter: aload 1; monitorenter; iinc 2 -1; iload 2; ifge enter
                exit: aload 1; monitorexit; iinc 0 -1; iload 0; ifge exit; aload 1
                """ + HOLDS + "ireturn");
        }
    }
}
