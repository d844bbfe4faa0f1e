package jdk.internal.cortado;

import java.net.MalformedURLException;
import java.net.URL;

/** The program's resources, which are static data. */
public final class Resources {
    static final String PROTOCOL = "resource";

    private Resources() {}

    /** The bytes of a resource, which must not be written, or null. */
    static byte[] find(String name) {
        Image image = Intrinsics.image();
        int index = ImageClasses.indexOf(image.resourceNames, name);
        return index < 0 ? null : image.resources[index];
    }

    static boolean isDirectory(String name) {
        String prefix = name.endsWith("/") ? name : name.concat("/");
        for (String resource : Intrinsics.image().resourceNames) {
            if (resource.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** The URL of a resource or of a folder of them, or null. */
    static URL locate(String name) {
        if (find(name) == null && !isDirectory(name)) {
            return null;
        }
        try {
            String path = sun.net.www.ParseUtil.encodePath("/".concat(name), false);
            return new URL(PROTOCOL, "", -1, path, Handlers.of(PROTOCOL));
        } catch (MalformedURLException e) {
            throw new InternalError(e);
        }
    }
}
