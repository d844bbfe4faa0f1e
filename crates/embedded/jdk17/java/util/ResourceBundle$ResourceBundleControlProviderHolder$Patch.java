package java.util;

import java.util.spi.ResourceBundleControlProvider;
import jdk.internal.cortado.ImageLoader;

/** Without streams. */
class ResourceBundle$ResourceBundleControlProviderHolder$Patch {
    private static final List<ResourceBundleControlProvider> CONTROL_PROVIDERS = new ArrayList<>();

    static {
        for (var provider : ServiceLoader.load(ResourceBundleControlProvider.class, ImageLoader.application())) {
            CONTROL_PROVIDERS.add(provider);
        }
    }

    private static ResourceBundle.Control getControl(String baseName) {
        for (ResourceBundleControlProvider provider : CONTROL_PROVIDERS) {
            ResourceBundle.Control control = provider.getControl(baseName);
            if (control != null) {
                return control;
            }
        }
        return ResourceBundle.Control.getControl(ResourceBundle.Control.FORMAT_DEFAULT);
    }
}
