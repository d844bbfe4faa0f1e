package bytecode;

import java.util.List;
import java.util.Random;
import org.objectweb.asm.Opcodes;

/** A class of random methods, with the fields and the effectful callees that they share. */
final class RandomClass implements Opcodes {
    /** The descriptors of fields and array elements. Each has a field of every kind, named after it. */
    static final List<String> STORED = List.of("I", "J", "F", "D", "B", "C", "S", "Z");
    private static final int METHODS = 30;

    private RandomClass() {}

    static void write(Program program, long seed) {
        Random random = random(seed);
        ClassBuilder owner = withMembers(program, seed);
        for (int i = 0; i < METHODS; i++) {
            owner.probe("method" + i, new RandomMethod(random, owner).body(1 + i % 10, crowd(i, random), 0));
        }
    }

    /** Two methods, most of which have handlers that overlap. */
    static void writeSmall(Program program, long seed) {
        Random random = random(seed);
        ClassBuilder owner = withMembers(program, seed);
        for (int i = 0; i < 2; i++) {
            int statements = 1 + random.nextInt(4), crowd = crowd(random.nextInt(4 * METHODS), random);
            owner.probe("method" + i, new RandomMethod(random, owner).body(statements, crowd, random.nextInt(5)));
        }
    }

    /** The first outputs of java.util.Random are alike for neighbouring seeds. */
    private static Random random(long seed) {
        return new Random(seed * 0x9e3779b97f4a7c15L);
    }

    private static ClassBuilder withMembers(Program program, long seed) {
        ClassBuilder owner = program.add(seed % 3 == 0 ? V1_5 : V17).withDefaultConstructor();
        String self = "L" + owner.name() + ";";
        StringBuilder digest = new StringBuilder();
        StringBuilder reset = new StringBuilder();
        for (String type : STORED) {
            owner.field(0, "field" + type, type);
            owner.field(ACC_VOLATILE, "volatile" + type, type);
            owner.field(ACC_STATIC, "static" + type, type);
            owner.field(ACC_STATIC, "array" + type, "[" + type);
            RandomMethod.Kind kind = RandomMethod.Kind.of(type);
            for (String field : List.of("field", "volatile")) {
                digest.append("aload 0; getfield this." + field + type + " " + type + "; " + kind.mix + "\n");
            }
            digest.append("getstatic this.static" + type + " " + type + "; " + kind.mix + "\n");
            digest.append("getstatic this.array" + type + " [" + type + "\n");
            digest.append("invokestatic java/util/Arrays.hashCode ([" + type + ")I; i2l; mix\n");
            reset.append("push " + kind.literal("0") + "; putstatic this.static" + type + " " + type + "\n");
            reset.append("push 4; newarray " + RandomMethod.arrayName(type) + "; putstatic this.array" + type);
            reset.append(" [" + type + "\n");
        }
        owner.field(0, "next", self);
        owner.method(ACC_STATIC, "reset", "()V", reset + "return");
        owner.method(0, "digest", "()V", digest + "return");
        owner.method(ACC_PUBLIC, "<init>", "(I)V", """
            aload 0; invokespecial java/lang/Object.<init> ()V
            aload 0; iload 1; putfield this.fieldI I; iload 1; i2l; mix; return""");
        owner.method(0, "clobber", "(I)I", """
            aload 0; dup; getfield this.fieldI I; iload 1; iadd; push 1; iadd; putfield this.fieldI I
            getstatic this.staticJ J; push 3L; ladd; putstatic this.staticJ J
            getstatic this.arrayI [I; iload 1; push 3; iand; iload 1; iastore
            iload 1; i2l; mix; iload 1; push 15; iand; push 3; failIfEqual; aload 0; getfield this.fieldI I; ireturn""");
        owner.method(ACC_STATIC, "combine", "(IJFD)J", """
            iload 0; i2l; mix; lload 1; mix; fload 3; f2l; mix; dload 4; d2l; lload 1; lsub; lreturn""");
        owner.method(0, "pairs", "(IIJJDD)I", """
            iload 1; i2l; mix; lload 3; mix; lload 5; mix; dload 7; d2l; mix; dload 9; d2l; mix; iload 2; ireturn""");
        return owner;
    }

    /** How many more values a method holds: some pass the 16 registers of DEX's short forms, and one the 256. */
    private static int crowd(int method, Random random) {
        if (method == 4) return 230 + random.nextInt(80);
        return method % 3 == 0 ? random.nextInt(14) : 0;
    }
}
