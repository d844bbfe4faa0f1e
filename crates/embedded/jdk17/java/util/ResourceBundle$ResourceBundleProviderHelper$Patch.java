package java.util;

import jdk.internal.cortado.ImageClasses;
import jdk.internal.cortado.Invoker;
import jdk.internal.cortado.JdkResources;

/** Only the JDK's modules have names. Their bundles are data, unless a class computes its contents. */
class ResourceBundle$ResourceBundleProviderHelper$Patch {
    static ResourceBundle loadResourceBundle(Module caller, Module module, String baseName, Locale locale) {
        if (!isOpen(module, baseName, caller)) {
            return null;
        }
        String name = ResourceBundle.Control.getControl(ResourceBundle.Control.FORMAT_DEFAULT).toBundleName(baseName, locale);
        ResourceBundle packed = JdkResources.bundle(name);
        Class<?> c = packed == null ? ImageClasses.find(name) : null;
        boolean isBundle = c != null && c.getModule() == module && ResourceBundle.class.isAssignableFrom(c);
        return isBundle ? (ResourceBundle) Invoker.instantiate(name) : packed;
    }

    static ResourceBundle loadPropertyResourceBundle(Module caller, Module module, String baseName, Locale locale)
            throws java.io.IOException {
        ResourceBundle.Control control = ResourceBundle.Control.getControl(ResourceBundle.Control.FORMAT_DEFAULT);
        String path = control.toResourceName(control.toBundleName(baseName, locale), "properties");
        java.io.InputStream file = isOpen(module, baseName, caller) ? JdkResources.open(path) : null;
        return file == null ? null : new PropertyResourceBundle(file);
    }

    private static boolean isOpen(Module module, String baseName, Module caller) {
        return module.isOpen(baseName.substring(0, Math.max(0, baseName.lastIndexOf('.'))), caller);
    }
}
