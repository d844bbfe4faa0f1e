package java.lang.reflect;

public final class Field$Patch {
    public static Field create(
            Class<?> owner, String name, Class<?> type, int modifiers, boolean trusted, int slot, String signature) {
        return new Field(owner, name, type, modifiers, trusted, slot, signature, null);
    }

    private byte[] getTypeAnnotationBytes0() {
        return null;
    }
}
