package harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Verifies classes without initializing them, and resolves the references in their code. */
public final class Linker {
    private final ClassLoader loader;
    private final Resolver resolver;

    public Linker(ClassLoader loader) {
        this.loader = loader;
        resolver = new Resolver(loader);
    }

    /** Returns a line for each error in the classes under `root`, which starts with its kind and a colon. */
    public List<String> check(Path root) throws IOException {
        List<String> errors = new ArrayList<>();
        for (String name : ClassNames.under(root)) {
            try {
                // HotSpot links a class before it lists members.
                Class.forName(name, false, loader).getConstructors();
            } catch (ClassNotFoundException | LinkageError e) {
                errors.add(e.getClass().getSimpleName() + ": " + name + ": "
                    + ("" + e.getMessage()).replace('\n', ' '));
            }
            errors.addAll(resolver.errorsIn(name));
        }
        return errors;
    }
}
