package jdk.internal.cortado;

/** What the JVM does before main. There is no module system to boot, and properties wait until asked for. */
public final class Startup {
    /** As {@code System.nanoTime}. */
    static long startTime;

    private Startup() {}

    public static void initializeSystem() {
        startTime = System.nanoTime();
        System$Patch.initialize();
    }

    public static void runMain() {
        byte[][] encoded = Launch.arguments();
        String[] arguments = new String[encoded.length];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = Platform.decode(encoded[i]);
        }
        Image image = Intrinsics.image();
        Support.initialize(image.mainClass);
        Intrinsics.callWith(image.mainCode, arguments);
    }
}
