import static check.Check.*;

import java.nio.charset.spi.CharsetProvider;
import java.util.ServiceLoader;
import services.Codec;

/** Providers are made only by `ServiceLoader`, in the order of their file. */
public class Services {
    public static void main(String[] args) {
        for (Codec each : ServiceLoader.load(Codec.class)) show(each.encode("text", 1));
        show(ServiceLoader.load(Codec.class).stream().map(provider -> provider.get().encode("", 2)).toList());
        show(ServiceLoader.load(Codec.Single.class).findFirst().orElseThrow().get());
        for (CharsetProvider each : ServiceLoader.load(CharsetProvider.class)) {
            if (each.charsetForName("own") != null) show("a provider of the library's service");
        }
    }
}
