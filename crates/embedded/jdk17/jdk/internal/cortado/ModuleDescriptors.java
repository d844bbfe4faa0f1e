package jdk.internal.cortado;

import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** The descriptors of the JDK's modules that executables can have. Each is read when first asked for. */
public final class ModuleDescriptors {
    private static final Pack FILES = new Pack(Intrinsics.jdkFile("module-info.class"));
    private static final Map<String, ModuleDescriptor> READ = new HashMap<>();

    private ModuleDescriptors() {}

    public static String[] names() {
        return FILES.names();
    }

    public static synchronized ModuleDescriptor of(String module) {
        if (!READ.containsKey(module)) {
            READ.put(module, ModuleDescriptor.read(ByteBuffer.wrap(FILES.file(module))));
        }
        return READ.get(module);
    }
}
