package java.lang.management;

import com.sun.management.internal.PlatformMBeanProviderImpl$Patch;
import java.util.List;

/** Lists the providers of platform beans. */
class ManagementFactory$PlatformMBeanFinder$1$Patch {
    public List<?> run() {
        return List.of(new PlatformMBeanProviderImpl$Patch(), new DefaultPlatformMBeanProvider$Patch());
    }
}
