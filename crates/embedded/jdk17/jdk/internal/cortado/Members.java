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
            // Not even setAccessible allows these to be written.
            boolean trusted = Modifier.isFinal(entry.access)
                    && (Modifier.isStatic(entry.access) || owner.isHidden() || owner.isRecord());
            fields[i] = Field$Patch.create(owner, entry.name.intern(), type(entry.descriptor, 0),
                    entry.access & FIELD_MODIFIERS, trusted, slots[i], entry.signature);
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
                    exceptions(entry), entry.access & METHOD_MODIFIERS, slots[i], entry.signature);
        }
        return methods;
    }

    public Constructor<?>[] constructors(boolean publicOnly) {
        int[] slots = slots(CONSTRUCTOR, publicOnly);
        Constructor<?>[] constructors = new Constructor<?>[slots.length];
        for (int i = 0; i < slots.length; i++) {
            Entry entry = entries[slots[i]];
            constructors[i] = Constructor$Patch.create(owner, parameters(entry), exceptions(entry),
                    entry.access & METHOD_MODIFIERS, slots[i], entry.signature);
        }
        return constructors;
    }

    /** A record's instance fields are exactly its components, in order (JLS 8.10.3). */
    public RecordComponent[] recordComponents() {
        ArrayList<RecordComponent> components = new ArrayList<>();
        Method[] methods = methods(true);
        for (Entry entry : entries) {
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
            components.add(RecordComponent$Patch.create(owner, entry.name, type, accessor, entry.signature));
        }
        return components.toArray(new RecordComponent[components.size()]);
    }

    private static Class<?>[] parameters(Entry entry) {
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

    private static Class<?>[] exceptions(Entry entry) {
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

    private static Class<?> type(String descriptor, int start) {
        return switch (descriptor.charAt(start)) {
            case '[' -> Support.arrayClassOf(type(descriptor, start + 1));
            case 'L' -> resolve(descriptor.substring(start + 1, end(descriptor, start) - 1).replace('/', '.'));
            default -> ImageClasses.primitive(descriptor.charAt(start));
        };
    }

    private static Class<?> resolve(String name) {
        Class<?> found = ImageClasses.find(name);
        if (found == null) {
            Error error = new NoClassDefFoundError(name.replace('.', '/'));
            error.initCause(new ClassNotFoundException(name));
            throw error;
        }
        return found;
    }
}
