package bytecode.cases;

import bytecode.ClassBuilder;
import bytecode.Program;
import org.objectweb.asm.Opcodes;

/** Ints that stores and returns narrow by themselves, and booleans that are neither 0 nor 1. */
public final class Narrowing implements Opcodes {
    private static final String WIDE_VALUE = "iload 0; push 98431; imul; push 254; iadd\n";

    public static void write(Program program) {
        for (ClassBuilder c : program.addOldAndNew()) {
            c.withDefaultConstructor();
            for (String type : new String[] {"Z boolean b", "B byte b", "C char c", "S short s"}) {
                String[] words = type.split(" ");
                stores(c, words[0], words[1], words[2]);
            }
            c.probe("oddBooleans", """
                iload 0; push 1; ixor; ifeq one; iload 0; push 2; iand; iload 0; push 1; iand; iand; ifne never
                iload 0; push 1; ior; push 1; if_icmpeq small; iload 0; ireturn
                one: push 10; ireturn
                never: push 20; ireturn
                small: push 30; ireturn""");
            c.probe("trueIsNotOne", "iload 0; ifeq zero; iload 0; ireturn; zero: iload 0; push 7; iadd; ireturn");
        }
    }

    private static void stores(ClassBuilder c, String type, String name, String prefix) {
        c.field(ACC_STATIC, "static" + type, type);
        c.field(0, "field" + type, type);
        c.method(ACC_STATIC, "identity" + type, "(I)" + type, "iload 0; ireturn");
        c.method(ACC_STATIC, "widen" + type, "(" + type + ")I", "iload 0; " + (type.equals("Z")
            ? "ifeq no; push 1; ireturn; no: push 0" : "i2" + prefix) + "; ireturn");
        String shared = " this.static" + type + " " + type + "\n", own = " this.field" + type + " " + type + "\n";
        String array = "push 1; newarray " + name + "; dup; push 0\n";
        String readBack = prefix + "astore; push 0; " + prefix + "aload; ireturn";
        c.probe(name + "Static", WIDE_VALUE + "putstatic" + shared + "getstatic" + shared + "ireturn");
        c.probe(name + "Constant", "push 98690; putstatic" + shared + "getstatic" + shared + "ireturn");
        c.probe(name + "Field", "new this; dup; invokespecial this.<init> ()V; dup\n" + WIDE_VALUE + "putfield" + own
            + "getfield" + own + "ireturn");
        c.probe(name + "Element", array + WIDE_VALUE + readBack);
        c.probe(name + "Merged", "push 1; newarray " + name + "; iload 0; ifeq merged; pop; push 2; newarray " + name
            + "\nmerged: dup; push 0\n" + WIDE_VALUE + readBack);
        c.method(ACC_STATIC, "through" + type, "([" + type + "I)I", "aload 0; dup; push 0; iload 1; " + readBack);
        c.probe(name + "Parameter", "push 1; newarray " + name + "\n" + WIDE_VALUE
            + "invokestatic this.through" + type + " ([" + type + "I)I; ireturn");
        c.probe(name + "Result", WIDE_VALUE + "invokestatic this.identity" + type + " (I)" + type + "; ireturn");
        c.probe(name + "Argument", WIDE_VALUE + "invokestatic this.widen" + type + " (" + type + ")I; ireturn");
    }
}
