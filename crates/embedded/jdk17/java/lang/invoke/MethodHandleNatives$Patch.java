package java.lang.invoke;

import java.lang.reflect.Member;

class MethodHandleNatives$Patch {
    static {
        int none = 0;
    }

    static void init(MemberName name, Object member) {
        MemberResolution.adopt(name, (Member) member);
    }

    /** A failure is an error even if the caller only speculates, which it allows for. */
    static MemberName resolve(MemberName name, Class<?> caller, int modes, boolean speculates) {
        MemberResolution.resolve(name);
        return name;
    }

    /** A name is whole from the start. */
    static void expand(MemberName name) {}

    /** Such a method sees the class that invoked the handle, since the frames between are hidden. */
    static boolean isCallerSensitive(MemberName method) {
        return false;
    }

    /** Only hidden classes that a program defines have any. */
    static Object classData(Class<?> c) {
        return null;
    }
}
