package jdk.internal.cortado;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.HashMap;

/** The program's resources, which are static data, and those of the JDK that its own classes have asked for. */
public final class Resources {
    static final String PROTOCOL = "resource";

    private static HashMap<String, byte[]> ofJdk;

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

    /** Lets the JDK's classes open {@code name}. Each user provides its own, so only those are compiled in. */
    public static synchronized void provide(String name, byte[] bytes) {
        if (ofJdk == null) {
            ofJdk = new HashMap<>();
        }
        ofJdk.put(name, bytes);
    }

    public static synchronized InputStream openOfJdk(String name) {
        byte[] bytes = ofJdk == null ? null : ofJdk.get(name);
        return bytes == null ? JdkResources.open(name) : new ByteArrayInputStream(bytes);
    }
}
