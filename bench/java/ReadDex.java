import java.io.File;
import java.io.Writer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jf.baksmali.Adaptors.ClassDefinition;
import org.jf.baksmali.BaksmaliOptions;
import org.jf.baksmali.formatter.BaksmaliWriter;
import org.jf.dexlib2.DexFileFactory;
import org.jf.dexlib2.iface.ClassDef;

/**
 * `ReadDex OUTPUT (API ARCHIVE)...` has baksmali disassemble each archive of DEX files, and D8 merge it into the folder
 * OUTPUT. It prints a line for each failure. One JVM does all, and the text goes nowhere, which saves most of the time.
 */
public final class ReadDex {
    public static void main(String[] args) throws ReflectiveOperationException {
        Method d8 = Class.forName("com.android.tools.r8.D8").getMethod("main", String[].class);
        for (int i = 1; i < args.length; i += 2) {
            File archive = new File(args[i + 1]);
            try {
                disassemble(archive);
            } catch (Exception e) {
                System.out.println("baksmali, " + archive.getName() + ": " + e);
            }
            try {
                d8.invoke(null, (Object) new String[] {"--min-api", args[i], "--output", args[0], archive.getPath()});
            } catch (InvocationTargetException e) {
                Throwable cause = e;
                while (cause.getCause() != null) cause = cause.getCause();
                System.out.println("D8, " + archive.getName() + ": " + cause);
            }
        }
    }

    private static void disassemble(File archive) throws Exception {
        var container = DexFileFactory.loadDexContainer(archive, null);
        if (container.getDexEntryNames().isEmpty()) throw new Exception("it finds no DEX file");
        for (String name : container.getDexEntryNames()) {
            for (ClassDef each : container.getEntry(name).getDexFile().getClasses()) {
                ClassDefinition definition = new ClassDefinition(new BaksmaliOptions(), each);
                definition.writeTo(new BaksmaliWriter(Writer.nullWriter()));
                if (definition.hadValidationErrors()) throw new Exception("errors in " + each.getType());
            }
        }
    }
}
