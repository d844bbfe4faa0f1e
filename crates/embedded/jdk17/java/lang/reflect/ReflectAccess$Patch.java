package java.lang.reflect;

import jdk.internal.access.JavaLangReflectAccess;

/** HotSpot initializes AccessibleObject, which registers one of these, before anything asks for it. */
public class ReflectAccess$Patch {
    public static JavaLangReflectAccess create() {
        return new ReflectAccess();
    }
}
