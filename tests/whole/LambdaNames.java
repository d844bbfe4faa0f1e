// reflective
import static check.Check.*;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;

/** Query builders learn a property's name from a serializable method reference, which they never serialize. */
public class LambdaNames {
    interface Getter extends java.io.Serializable { Object get(Person person); }
    static class Person { Object getName() { return "name"; } }

    public static void main(String[] args) throws ReflectiveOperationException {
        Getter getter = Person::getName;
        Method replace = getter.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        show(((SerializedLambda) replace.invoke(getter)).getImplMethodName());
    }
}
