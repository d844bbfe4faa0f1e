package harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Resolves the references in code as JVMS 5.4.3 and 5.4.4 say. The JVM does so only when an instruction runs, so a
 * reference to something removed, renamed or out of reach passes its verifier. The errors have the JVM's names.
 */
public final class Resolver implements Opcodes {
    private static final Set<String> POLYMORPHIC =
        Set.of("java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle");

    private record Member(Declarations holder, int access) {}

    private static final class Declarations extends ClassVisitor {
        final ClassReader file;
        final Map<String, Integer> members = new HashMap<>();
        final List<String> nestMembers = new ArrayList<>();
        final String name;
        String nestHost;

        Declarations(ClassReader file) {
            super(ASM9);
            this.file = file;
            name = nestHost = file.getClassName();
            file.accept(this, ClassReader.SKIP_CODE);
        }

        String packageName() {
            return name.substring(0, name.lastIndexOf('/') + 1);
        }

        @Override
        public void visitNestHost(String host) {
            nestHost = host;
        }

        @Override
        public void visitNestMember(String member) {
            nestMembers.add(member);
        }

        @Override
        public FieldVisitor visitField(int access, String field, String descriptor, String signature, Object value) {
            members.put(field + ":" + descriptor, access);
            return null;
        }

        @Override
        public MethodVisitor visitMethod(int access, String method, String descriptor, String signature,
            String[] thrown) {
            members.put(method + ":" + descriptor, access);
            return null;
        }
    }

    private final ClassLoader loader;
    private final Map<String, Declarations> classes = new HashMap<>();

    public Resolver(ClassLoader loader) {
        this.loader = loader;
    }

    /** Returns lines of the form `KIND: TARGET, from CLASS`. */
    public Set<String> errorsIn(String className) {
        Declarations from = find(className.replace('.', '/'));
        if (from == null) return Set.of();
        References references = new References(from);
        from.file.accept(new ClassVisitor(ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature,
                String[] thrown) {
                references.isInitializer = name.startsWith("<");
                return references;
            }
        }, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return references.errors;
    }

    private Declarations find(String name) {
        if (name != null && !classes.containsKey(name)) {
            try (InputStream in = loader.getResourceAsStream(name + ".class")) {
                classes.put(name, in == null ? null : new Declarations(new ClassReader(in)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
                // Too new or malformed, which the JVM reports when it is asked to load the class.
                classes.put(name, null);
            }
        }
        return classes.get(name);
    }

    /** The class and its supertypes, superclasses first. A missing one is a null. */
    private Set<Declarations> ancestry(Declarations start) {
        List<Declarations> found = new ArrayList<>();
        for (Declarations each = start; ; each = find(each.file.getSuperName())) {
            found.add(each);
            if (each == null || each.file.getSuperName() == null) break;
        }
        for (int i = 0; i < found.size(); i++) {
            if (found.get(i) == null) continue;
            for (String name : found.get(i).file.getInterfaces()) {
                if (!found.contains(find(name))) found.add(find(name));
            }
        }
        return new LinkedHashSet<>(found);
    }

    private String host(Declarations member) {
        Declarations host = find(member.nestHost);
        boolean valid = host != null && host.nestMembers.contains(member.name) && samePackage(host, member);
        return valid ? host.name : member.name;
    }

    private static boolean samePackage(Declarations a, Declarations b) {
        return a.packageName().equals(b.packageName());
    }

    private static boolean isInterface(Declarations type) {
        return (type.file.getAccess() & ACC_INTERFACE) != 0;
    }

    private final class References extends MethodVisitor {
        final Declarations from;
        final Set<String> errors = new LinkedHashSet<>();
        boolean isInitializer;

        References(Declarations from) {
            super(ASM9);
            this.from = from;
        }

        void fail(String kind, String target) {
            errors.add(kind + ": " + target + ", from " + from.name);
        }

        Declarations type(String name) {
            Type type = Type.getObjectType(name);
            if (type.getSort() == Type.ARRAY) type = type.getElementType();
            if (type.getSort() != Type.OBJECT) return null;
            Declarations found = find(type.getInternalName());
            if (found == null) {
                fail("NoClassDefFoundError", type.getInternalName());
            } else if ((found.file.getAccess() & ACC_PUBLIC) == 0 && !samePackage(found, from)) {
                fail("IllegalAccessError", name);
            }
            return found;
        }

        Member member(String owner, String name, String descriptor, boolean isStatic) {
            Declarations named = type(owner);
            if (named == null || owner.startsWith("[") || POLYMORPHIC.contains(owner)) return null;
            String target = owner + "." + name + ":" + descriptor;
            boolean isMethod = descriptor.startsWith("(");
            for (Declarations holder : name.equals("<init>") ? Set.of(named) : ancestry(named)) {
                if (holder == null) return null;
                Integer access = holder.members.get(name + ":" + descriptor);
                if (access == null) continue;
                if (isMethod && holder != named && isInterface(holder) && (access & (ACC_STATIC | ACC_PRIVATE)) != 0) {
                    continue;
                }
                if (isStatic != ((access & ACC_STATIC) != 0)) fail("IncompatibleClassChangeError", target);
                if (!mayUse(holder, access)) fail("IllegalAccessError", target);
                return new Member(holder, access);
            }
            fail(isMethod ? "NoSuchMethodError" : "NoSuchFieldError", target);
            return null;
        }

        boolean mayUse(Declarations holder, int access) {
            if ((access & ACC_PUBLIC) != 0) return true;
            if ((access & ACC_PRIVATE) != 0) return host(holder).equals(host(from));
            if (samePackage(holder, from)) return true;
            Set<Declarations> ancestry = ancestry(from);
            return (access & ACC_PROTECTED) != 0 && (ancestry.contains(holder) || ancestry.contains(null));
        }

        void constant(Object value) {
            if (value instanceof Type type && type.getSort() == Type.METHOD) {
                for (Type parameter : type.getArgumentTypes()) constant(parameter);
                constant(type.getReturnType());
            } else if (value instanceof Type type && type.getSort() >= Type.ARRAY) {
                type(type.getInternalName());
            } else if (value instanceof Handle handle) {
                int tag = handle.getTag();
                boolean isStatic = tag == H_GETSTATIC || tag == H_PUTSTATIC || tag == H_INVOKESTATIC;
                if (tag <= H_PUTSTATIC) member(handle.getOwner(), handle.getName(), handle.getDesc(), isStatic);
                else visitMethodInsn(isStatic ? INVOKESTATIC : INVOKEVIRTUAL, handle.getOwner(), handle.getName(),
                    handle.getDesc(), handle.isInterface());
            }
        }

        @Override
        public void visitTypeInsn(int opcode, String name) {
            Declarations type = type(name);
            if (opcode == NEW && type != null && (type.file.getAccess() & ACC_ABSTRACT) != 0) {
                fail("InstantiationError", name);
            }
        }

        @Override
        public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
            type(descriptor);
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String caught) {
            if (caught != null) type(caught);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            Member field = member(owner, name, descriptor, opcode == GETSTATIC || opcode == PUTSTATIC);
            if (field == null || (field.access & ACC_FINAL) == 0 || opcode == GETSTATIC || opcode == GETFIELD) return;
            boolean isStrict = from.file.readShort(6) >= V9;
            if (field.holder != from || isStrict && !isInitializer) {
                fail("IllegalAccessError", "final " + owner + "." + name);
            }
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
            Member method = member(owner, name, descriptor, opcode == INVOKESTATIC);
            if (method != null && isInterface(find(owner)) != onInterface) {
                fail("IncompatibleClassChangeError", owner + "." + name);
            }
        }

        @Override
        public void visitLdcInsn(Object value) {
            constant(value);
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            constant(Type.getMethodType(descriptor));
            constant(bootstrap);
            for (Object argument : arguments) constant(argument);
        }
    }
}
