package bytecode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** One generated class. Its `run` method calls each probe with 0 to 4 and prints the outcome. */
public final class ClassBuilder implements Opcodes {
    public static final String BOOTSTRAP_START = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    public static final Handle CONSTANT_BOOTSTRAP = new Handle(H_INVOKESTATIC, Assembler.TRACE, "constant",
        BOOTSTRAP_START + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;", false);
    static final Handle SITE_BOOTSTRAP = new Handle(H_INVOKESTATIC, Assembler.TRACE, "site",
        BOOTSTRAP_START + "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;", false);
    private static final int PROBE_ARGUMENTS = 5;

    public record Site(String name, String descriptor, Handle bootstrap, Object... arguments) {}

    private final String name;
    private final String superclass;
    private final ClassWriter writer;
    private final List<String> probes = new ArrayList<>();
    private final Map<String, Object> definitions = new HashMap<>();

    /** Versions up to 50 get no frames; for 50, HotSpot then falls back on type inference. */
    ClassBuilder(Program program, int version, String name, String superclass) {
        this.name = name;
        this.superclass = superclass;
        writer = new ClassWriter((version & 0xffff) > V1_6 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS) {
            @Override
            protected String getCommonSuperClass(String a, String b) {
                String shared = program.sharedSuperclass(a, b);
                return shared != null ? shared : super.getCommonSuperClass(a, b);
            }
        };
        writer.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, superclass, null);
        // A stack trace shows lines only with a file. Old classes stand for those that have none.
        if ((version & 0xffff) > V1_6) writer.visitSource(name + ".j", null);
    }

    public String name() {
        return name;
    }

    String superclass() {
        return superclass;
    }

    boolean hasProbes() {
        return !probes.isEmpty();
    }

    /** Names a constant, or an array of bootstrap arguments, that has no syntax in the assembler. */
    public void define(String key, Object value) {
        definitions.put(key, value);
    }

    Object defined(String key) {
        return definitions.get(key);
    }

    public void attribute(Attribute attribute) {
        writer.visitAttribute(attribute);
    }

    public AnnotationVisitor annotation(String descriptor) {
        return writer.visitAnnotation(descriptor, true);
    }

    public void nativeMethod(String methodName) {
        writer.visitMethod(ACC_STATIC | ACC_NATIVE, methodName, "()V", null, null);
    }

    public void field(int access, String fieldName, String descriptor, Attribute... attributes) {
        FieldVisitor field = writer.visitField(access, fieldName, descriptor, null, null);
        for (Attribute attribute : attributes) field.visitAttribute(attribute);
    }

    public void method(int access, String methodName, String descriptor, String code, Attribute... attributes) {
        MethodVisitor method = writer.visitMethod(access, methodName, descriptor, null, null);
        for (Attribute attribute : attributes) method.visitAttribute(attribute);
        method.visitCode();
        try {
            new Assembler(method, this).assemble(code);
            method.visitMaxs(0, 0);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("cannot assemble " + name + "." + methodName, e);
        }
    }

    public ClassBuilder withDefaultConstructor() {
        method(ACC_PUBLIC, "<init>", "()V", "aload 0; invokespecial " + superclass + ".<init> ()V; return");
        return this;
    }

    /** Adds a static method from int to int, which the program calls. */
    public void probe(String methodName, String code, Attribute... attributes) {
        method(ACC_STATIC, methodName, "(I)I", code, attributes);
        probes.add(methodName);
    }

    byte[] finish() {
        StringBuilder run = new StringBuilder();
        for (String probe : probes) {
            for (int argument = 0; argument < PROBE_ARGUMENTS; argument++) {
                run.append("""
                    catch try$ID end$ID failed$ID any
                    try$ID: push $ARGUMENT; invokestatic this.$PROBE (I)I
                    end$ID: invokestatic java/lang/Integer.valueOf (I)Ljava/lang/Integer;
                    push "$CLASS.$ID"; invokestatic $TRACE.returned (Ljava/lang/Object;Ljava/lang/String;)V; goto next$ID
                    failed$ID: push "$CLASS.$ID"; invokestatic $TRACE.threw (Ljava/lang/Throwable;Ljava/lang/String;)V
                    next$ID:
                    """.replace("$ID", probe + "(" + argument + ")").replace("$ARGUMENT", "" + argument)
                    .replace("$PROBE", probe).replace("$CLASS", name).replace("$TRACE", Assembler.TRACE));
            }
        }
        if (hasProbes()) method(ACC_PUBLIC | ACC_STATIC, "run", "()V", run + "return");
        return writer.toByteArray();
    }
}
