package app;

import java.lang.invoke.MethodHandles;

public class Handles {
    public static void main(String[] args) throws Throwable {
        System.out.println((int) MethodHandles.constant(int.class, 5).invokeExact());
    }
}
