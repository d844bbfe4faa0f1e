package java.lang;

import java.lang.module.Configuration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jdk.internal.cortado.ModuleDescriptors;
import jdk.internal.cortado.Modules;
import jdk.internal.cortado.Support;

/** There are two layers: the empty one, and the boot layer with the JDK's modules that executables can have. */
final class ModuleLayer$Patch {
    static final boolean REPLACES_CONSTRUCTORS = true;

    private static final ModuleLayer$Patch EMPTY_LAYER = new ModuleLayer$Patch(List.of(), Map.of());

    private final List<ModuleLayer$Patch> parents;
    private final Map<String, Module> nameToModule;

    private ModuleLayer$Patch(List<ModuleLayer$Patch> parents, Map<String, Module> nameToModule) {
        this.parents = parents;
        this.nameToModule = nameToModule;
    }

    public static ModuleLayer$Patch boot() {
        return Boot.LAYER;
    }

    public Optional<Module> findModule(String name) {
        return Optional.ofNullable(nameToModule.get(Objects.requireNonNull(name)));
    }

    public Configuration configuration() {
        throw Support.unsupported("the configurations of module layers");
    }

    private static final class Boot {
        static final ModuleLayer$Patch LAYER;

        static {
            Map<String, Module> modules = new HashMap<>();
            for (String name : ModuleDescriptors.names()) {
                modules.put(name, Modules.named(name));
            }
            LAYER = new ModuleLayer$Patch(List.of(EMPTY_LAYER), modules);
        }
    }
}
