package sun.security.jca;

import java.security.Provider;
import java.util.ServiceLoader;
import jdk.internal.cortado.ImageClasses;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Invoker;

final class ProviderConfig$Patch {
    private String provName;
    private String argument;

    private native void disableLoad();

    /** A provider outside java.base. Null if it is not there, as those of the absent modules are not. */
    private Provider doLoadProvider() {
        Intrinsics.keep("sun.security.ec.SunEC");
        Intrinsics.keep("com.sun.security.sasl.Provider");
        Provider found = switch (provName) {
            case "SunEC" -> (Provider) Invoker.instantiate("sun.security.ec.SunEC");
            case "SunSASL" -> (Provider) Invoker.instantiate("com.sun.security.sasl.Provider");
            default -> ofProgram(provName);
        };
        if (found == null) {
            disableLoad();
        }
        return found == null || argument.isEmpty() ? found : found.configure(argument);
    }

    /** By its class's name, or by its own among the program's services. */
    private static Provider ofProgram(String name) {
        if (ImageClasses.find(name) != null) {
            return (Provider) Invoker.instantiate(name);
        }
        for (Provider provider : ServiceLoader.load(Provider.class, ClassLoader.getSystemClassLoader())) {
            if (provider.getName().equals(name)) {
                return provider;
            }
        }
        return null;
    }
}
