package unknown;

import kotlin.Metadata;

/** Metadata that cannot be read, and a class that only its strings name. */
public class Main {
    @Metadata(mv = {9, 0, 0}, k = 1, d1 = "\0\2\n\0", d2 = "Lunknown/Named;")
    public static class Future {}

    @Metadata(mv = {2, 0, 0}, k = 1, d1 = "\0\177\177", d2 = {})
    public static class Broken {}

    public static void main(String[] args) {
        System.out.println(Future.class.getAnnotation(Metadata.class).d2()[0]);
        System.out.println(Broken.class.getAnnotation(Metadata.class).d1()[0].length());
    }
}

class Named {}
