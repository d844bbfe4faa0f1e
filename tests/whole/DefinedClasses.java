// reflective
import static check.Check.*;

import java.util.zip.CRC32;

/** A class that is defined from the bytes of a resource, and uses what no other code does. */
public class DefinedClasses extends ClassLoader {
    DefinedClasses() { super(DefinedClasses.class.getClassLoader()); }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = DefinedClasses.class.getResourceAsStream("made/Made.class").readAllBytes();
        CRC32 sum = new CRC32();
        sum.update(bytes);
        show(sum.getValue());
        Class<?> type = new DefinedClasses().defineClass(null, bytes, 0, bytes.length);
        show(((made.Host) type.getConstructor().newInstance()).run());
        show(made.Host.counter);
    }
}
