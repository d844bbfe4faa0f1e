package cortado.backports;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;

final class Reflection {
    @Of("java/lang/reflect/Method")
    @Below(26)
    static int getParameterCount(Method member) {
        return member.getParameterTypes().length;
    }

    @Of("java/lang/reflect/Constructor")
    @Below(26)
    static int getParameterCount(Constructor<?> member) {
        return member.getParameterTypes().length;
    }
}
