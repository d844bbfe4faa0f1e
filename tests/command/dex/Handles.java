package handles;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

public class Handles {
    static int call(MethodHandle handle) throws Throwable {
        return (int) handle.invokeExact();
    }

    public static void main(String[] arguments) {
        try {
            System.out.println(call(MethodHandles.constant(int.class, 3)));
        } catch (Throwable error) {
            System.out.println("thrown");
        }
    }
}
