package jdk.internal.cortado;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** The application's and the platform's class loaders, which look in the executable. */
public final class ImageLoader extends ClassLoader {
    private static final ImageLoader PLATFORM = new ImageLoader("platform", null);
    private static final ImageLoader APPLICATION = new ImageLoader("app", PLATFORM);

    private ImageLoader(String name, ClassLoader parent) {
        super(name, parent);
    }

    public static ClassLoader platform() {
        return PLATFORM;
    }

    public static ClassLoader application() {
        return APPLICATION;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = this == APPLICATION ? ImageClasses.findOrReport(name) : ImageClasses.find(name);
        if (found == null || this == PLATFORM && found.getClassLoader() == APPLICATION) {
            throw new ClassNotFoundException(name);
        }
        return found;
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        byte[] bytes = Resources.find(name);
        return bytes == null || this == PLATFORM ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    protected URL findResource(String name) {
        return this == PLATFORM ? null : Resources.locate(name);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        URL url = findResource(name);
        return url == null ? Collections.emptyEnumeration() : Collections.enumeration(List.of(url));
    }
}
