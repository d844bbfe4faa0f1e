package jdk.internal.cortado;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Constructor$Patch;
import java.lang.reflect.Field;
import java.lang.reflect.Field$Patch;
import java.lang.reflect.Method;
import java.lang.reflect.Method$Patch;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.RecordComponent$Patch;
import java.util.ArrayList;
import java.util.Arrays;

/** The fields, methods and constructors of one class, read from the table that the compiler wrote. */
public final class Members {
    private static final int FIELD = 0;
    private static final int METHOD = 1;
    private static final int CONSTRUCTOR = 2;
    private static final int FIELD_MODIFIERS = 0x50df;
    private static final int METHOD_MODIFIERS = 0x1dff;

    static final class Entry {
        int kind;
        int access;
        String name;
        String descriptor;
        String signature;
        String[] exceptions;
        /** A field's offset, a static field's address, or a method's code. */
        int location;
        int thunk;
        /** If not 0, where the receiver's class has the code. */
        int virtualOffset;
        /** A method's code even if it is overridden. The compiler fills it only if this is read. */
        int ownCode;

        /** A copy that has no generic signature. */
        Entry withAccess(int newAccess) {
            Entry copy = (Entry) Memory.copy(this);
            copy.access = newAccess;
            copy.signature = null;
            return copy;
        }
    }

    private final Class<?> owner;
    /** A reflective object's slot is its index here. */
    final Entry[] entries;

    private Members(Class<?> owner, Entry[] entries) {
        this.owner = owner;
        this.entries = entries;
    }

    public static Members of(Class<?> owner) {
        if (owner.isArray() || owner.isPrimitive()) {
            return new Members(owner, new Entry[0]);
        }
        Class$Patch data = Class$Patch.of(owner);
        Members members = data.parsedMembers;
        if (members == null) {
            if (data.members == null) {
                throw ImageClasses.notCompiled("the members of " + data.name, data.name, " { *; }");
            }
            try {
                members = new Members(owner, read(new DataInputStream(new ByteArrayInputStream(data.members))));
            } catch (IOException e) {
                throw new InternalError(e);
            }
            data.parsedMembers = members;
        }
        return members;
    }

    /** A proxy's class has the constructor of Proxy, and overrides these methods. */
    static Members ofProxy(Class<?> owner, ArrayList<Method> methods) {
        Members inherited = of(Proxy.class);
        Entry[] entries = new Entry[methods.size() + 1];
        entries[0] = inherited.entries[inherited.slot("<init>", "(Ljava/lang/reflect/InvocationHandler;)V")]
                .withAccess(Modifier.PUBLIC);
        for (int i = 1; i < entries.length; i++) {
            entries[i] = entryOf(methods.get(i - 1)).withAccess(Modifier.PUBLIC | Modifier.FINAL);
        }
        return new Members(owner, entries);
    }

    static Entry entryOf(Method method) {
        return of(method.getDeclaringClass()).entries[Method$Patch.slotOf(method)];
    }

    /** -1 if the class declares no such member. */
    public int slot(String name, String descriptor) {
        for (int slot = 0; slot < entries.length; slot++) {
            if (entries[slot].name.equals(name) && entries[slot].descriptor.equals(descriptor)) {
                return slot;
            }
        }
        return -1;
    }

    public int modifiers(int slot) {
        return entries[slot].access & (entries[slot].kind == FIELD ? FIELD_MODIFIERS : METHOD_MODIFIERS);
    }

    /** Whether not even setAccessible allows a field to be written. */
    public static boolean isTrustedFinal(Class<?> owner, int modifiers) {
        return Modifier.isFinal(modifiers) && (Modifier.isStatic(modifiers) || owner.isHidden() || owner.isRecord());
    }

    private static Entry[] read(DataInputStream in) throws IOException {
        Entry[] entries = new Entry[in.readUnsignedShort()];
        for (int i = 0; i < entries.length; i++) {
            Entry entry = entries[i] = new Entry();
            entry.kind = in.readUnsignedByte();
            entry.access = in.readUnsignedShort();
            entry.name = in.readUTF();
            entry.descriptor = in.readUTF();
            String signature = in.readUTF();
            entry.signature = signature.isEmpty() ? null : signature;
            entry.exceptions = new String[in.readUnsignedShort()];
            for (int j = 0; j < entry.exceptions.length; j++) {
                entry.exceptions[j] = in.readUTF();
            }
            entry.location = in.readInt();
            entry.thunk = in.readInt();
            entry.virtualOffset = in.readInt();
            entry.ownCode = in.readInt();
        }
        return entries;
    }

    /** The offset of an instance field that {@code owner} declares, or the address of a static one. */
    public static long fieldLocation(Class<?> owner, String name) {
        for (Entry entry : of(owner).entries) {
            if (entry.kind == FIELD && entry.name.equals(name)) {
                if (entry.location == 0) {
                    String what = "the field " + owner.getName() + '.' + name;
                    throw ImageClasses.notCompiled(what, owner.getName(), " { *** " + name + "; }");
                }
                return entry.location;
            }
        }
        throw new InternalError(name);
    }

    private int[] slots(int kind, boolean publicOnly) {
        int[] slots = new int[entries.length];
        int count = 0;
        for (int slot = 0; slot < entries.length; slot++) {
            if (entries[slot].kind == kind && (!publicOnly || Modifier.isPublic(entries[slot].access))) {
                slots[count++] = slot;
            }
        }
        return Arrays.copyOf(slots, count);
    }

    public Field[] fields(boolean publicOnly) {
        int[] slots = slots(FIELD, publicOnly);
        Field[] fields = new Field[slots.length];
        for (int i = 0; i < slots.length; i++) {
            Entry entry = entries[slots[i]];
            fields[i] = Field$Patch.create(owner, entry.name.intern(), type(entry.descriptor, 0),
                    modifiers(slots[i]), isTrustedFinal(owner, entry.access), slots[i], entry.signature);
        }
        return fields;
    }

    public Method[] methods(boolean publicOnly) {
        int[] slots = slots(METHOD, publicOnly);
        Method[] methods = new Method[slots.length];
        for (int i = 0; i < slots.length; i++) {
            Entry entry = entries[slots[i]];
            Class<?> result = type(entry.descriptor, entry.descriptor.lastIndexOf(')') + 1);
            methods[i] = Method$Patch.create(owner, entry.name.intern(), parameters(entry), result,
                    exceptions(entry), modifiers(slots[i]), slots[i], entry.signature);
        }
        return methods;
    }

    public Constructor<?>[] constructors(boolean publicOnly) {
        int[] slots = slots(CONSTRUCTOR, publicOnly);
        Constructor<?>[] constructors = new Constructor<?>[slots.length];
        for (int i = 0; i < slots.length; i++) {
            Entry entry = entries[slots[i]];
            constructors[i] = Constructor$Patch.create(owner, parameters(entry), exceptions(entry),
                    modifiers(slots[i]), slots[i], entry.signature);
        }
        return constructors;
    }

    /** A record's instance fields are exactly its components, in order (JLS 8.10.3). */
    public RecordComponent[] recordComponents() {
        ArrayList<RecordComponent> components = new ArrayList<>();
        Method[] methods = methods(true);
        for (int slot = 0; slot < entries.length; slot++) {
            Entry entry = entries[slot];
            if (entry.kind != FIELD || Modifier.isStatic(entry.access)) {
                continue;
            }
            Class<?> type = type(entry.descriptor, 0);
            Method accessor = null;
            for (Method method : methods) {
                if (method.getName().equals(entry.name)
                        && method.getParameterCount() == 0
                        && method.getReturnType() == type) {
                    accessor = method;
                }
            }
            components.add(RecordComponent$Patch.create(owner, entry.name, type, accessor, entry.signature, slot));
        }
        return components.toArray(new RecordComponent[components.size()]);
    }

    private Class<?>[] parameters(Entry entry) {
        String descriptor = entry.descriptor;
        int count = 0;
        for (int at = 1; descriptor.charAt(at) != ')'; at = end(descriptor, at)) {
            count++;
        }
        Class<?>[] types = new Class<?>[count];
        for (int i = 0, at = 1; i < count; i++, at = end(descriptor, at)) {
            types[i] = type(descriptor, at);
        }
        return types;
    }

    private Class<?>[] exceptions(Entry entry) {
        Class<?>[] types = new Class<?>[entry.exceptions.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = resolve(entry.exceptions[i]);
        }
        return types;
    }

    /** Just past the type that starts at {@code start}. */
    private static int end(String descriptor, int start) {
        int at = start;
        while (descriptor.charAt(at) == '[') {
            at++;
        }
        return descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) + 1 : at + 1;
    }

    private Class<?> type(String descriptor, int start) {
        return switch (descriptor.charAt(start)) {
            case '[' -> Support.arrayClassOf(type(descriptor, start + 1));
            case 'L' -> resolve(descriptor.substring(start + 1, end(descriptor, start) - 1).replace('/', '.'));
            default -> ImageClasses.primitive(descriptor.charAt(start));
        };
    }

    private Class<?> resolve(String name) {
        // A lambda's class cannot be found by name, but its own members mention it.
        Class<?> found = name.equals(owner.getName()) ? owner : ImageClasses.find(name);
        if (found == null) {
            Error error = new NoClassDefFoundError(name.replace('.', '/'));
            error.initCause(new ClassNotFoundException(name));
            throw error;
        }
        return found;
    }
}
