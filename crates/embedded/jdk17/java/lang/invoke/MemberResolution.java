package java.lang.invoke;

import static java.lang.invoke.MethodHandleInfo.REF_getField;
import static java.lang.invoke.MethodHandleInfo.REF_getStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeInterface;
import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeVirtual;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Members;

/** Finds the class that declares a member (JVMS 5.4.3.2 to 5.4.3.4). {@code Lookup} checks access afterwards. */
final class MemberResolution {
    private final String name;
    private final String descriptor;

    private MemberResolution(String name, String descriptor) {
        this.name = name;
        this.descriptor = descriptor;
    }

    static void resolve(MemberName member) {
        // An array has the members of Object.
        Intrinsics.keep("java.lang.Object");
        Class<?> named = member.getDeclaringClass().isArray() ? Object.class : member.getDeclaringClass();
        boolean isField = member.isField();
        MemberResolution search = new MemberResolution(member.getName(),
                isField ? member.getFieldType().descriptorString() : member.getMethodType().toMethodDescriptorString());
        Class<?> owner = isField ? search.ownerOfField(named) : search.ownerOfMethod(named);
        if (owner == null) {
            throw isField ? new NoSuchFieldError(search.name) : new NoSuchMethodError(member.toString());
        }
        int modifiers = search.modifiersIn(owner);
        int kind = member.getReferenceKind();
        if (Modifier.isStatic(modifiers) != MethodHandleNatives.refKindIsStatic((byte) kind)) {
            throw new IncompatibleClassChangeError(member.toString());
        }
        MemberName$Patch.bind(
                member, owner, modifiers, kind == REF_invokeInterface && !owner.isInterface() ? REF_invokeVirtual : kind);
    }

    static void adopt(MemberName name, Member member) {
        boolean isStatic = Modifier.isStatic(member.getModifiers());
        int kind = member.getDeclaringClass().isInterface() ? REF_invokeInterface : REF_invokeVirtual;
        if (member instanceof Field) {
            kind = isStatic ? REF_getStatic : REF_getField;
        } else if (member instanceof Constructor) {
            kind = REF_newInvokeSpecial;
        } else if (isStatic) {
            kind = REF_invokeStatic;
        }
        MemberName$Patch.bind(name, member.getDeclaringClass(), member.getModifiers(), kind);
    }

    /** -1 if the class does not declare it. */
    private int modifiersIn(Class<?> owner) {
        Members members = Members.of(owner);
        int slot = members.slot(name, descriptor);
        return slot < 0 ? -1 : members.modifiers(slot);
    }

    private Class<?> ownerOfField(Class<?> start) {
        if (start == null || modifiersIn(start) >= 0) {
            return start;
        }
        for (Class<?> parent : start.getInterfaces()) {
            Class<?> owner = ownerOfField(parent);
            if (owner != null) {
                return owner;
            }
        }
        return ownerOfField(start.getSuperclass());
    }

    private Class<?> ownerOfMethod(Class<?> named) {
        if (modifiersIn(named) >= 0) {
            return named;
        }
        if (name.equals("<init>")) {
            return null;
        }
        if (named.isInterface() && modifiersIn(Object.class) >= 0 && Modifier.isPublic(modifiersIn(Object.class))) {
            return Object.class;
        }
        for (Class<?> parent = named.getSuperclass(); parent != null; parent = parent.getSuperclass()) {
            if (modifiersIn(parent) >= 0) {
                return parent;
            }
        }
        ArrayList<Class<?>> owners = new ArrayList<>();
        addMostSpecific(named, owners);
        for (Class<?> owner : owners) {
            if (!Modifier.isAbstract(modifiersIn(owner))) {
                return owner;
            }
        }
        return owners.isEmpty() ? null : owners.get(0);
    }

    /** Adds the superinterfaces that declare the method, and leaves out those that another in the list extends. */
    private void addMostSpecific(Class<?> start, ArrayList<Class<?>> owners) {
        for (Class<?> parent : start.getInterfaces()) {
            int modifiers = modifiersIn(parent);
            if (modifiers < 0 || Modifier.isStatic(modifiers) || Modifier.isPrivate(modifiers)) {
                addMostSpecific(parent, owners);
                continue;
            }
            boolean isHidden = false;
            for (int i = owners.size() - 1; i >= 0; i--) {
                if (parent.isAssignableFrom(owners.get(i))) {
                    isHidden = true;
                } else if (owners.get(i).isAssignableFrom(parent)) {
                    owners.remove(i);
                }
            }
            if (!isHidden) {
                owners.add(parent);
            }
        }
        if (start.getSuperclass() != null) {
            addMostSpecific(start.getSuperclass(), owners);
        }
    }
}
