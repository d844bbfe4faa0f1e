package jdk.internal.cortado;

import java.util.Properties;

/** The system properties as they were at start-up: a flat list, so that reading one needs no map. */
public final class SystemProperties {
    /** Names and values, alternating. A later one overrides an earlier, and null removes it. */
    private static final String[] PAIRS = collect();

    private SystemProperties() {}

    public static String initial(String name) {
        return last(PAIRS, name);
    }

    public static Properties copy() {
        Properties properties = new Properties(PAIRS.length / 2);
        for (int i = 0; i < PAIRS.length; i += 2) {
            if (PAIRS[i + 1] == null) {
                properties.remove(PAIRS[i]);
            } else {
                properties.put(PAIRS[i], PAIRS[i + 1]);
            }
        }
        return properties;
    }

    private static String last(String[] pairs, String name) {
        for (int i = pairs.length - 2; i >= 0; i -= 2) {
            if (pairs[i].equals(name)) {
                return pairs[i + 1];
            }
        }
        return null;
    }

    private static String[] collect() {
        String[] fixed = {
            "java.class.path", ".",
            "java.library.path", "",
            "java.class.version", "61.0",
            "java.specification.name", "Java Platform API Specification",
            "java.specification.vendor", "Oracle Corporation",
            "java.specification.version", "17",
            "java.vm.specification.name", "Java Virtual Machine Specification",
            "java.vm.specification.vendor", "Oracle Corporation",
            "java.vm.specification.version", "17",
            "java.vm.name", "cortado",
            "java.vm.vendor", "cortado",
            "java.vm.version", "17",
            "java.vm.info", "native executable",
            "java.runtime.name", "OpenJDK Runtime Environment",
            "jdk.debug", "release",
        };
        String[] pairs = concatenate(concatenate(fixed, Intrinsics.image().systemProperties), Platform.properties());
        pairs = concatenate(pairs, new String[] {"java.home", javaHome(last(pairs, "java.home"))});
        return concatenate(pairs, options());
    }

    /** The JDK that was compiled in, or where this machine lacks it, the one that the environment names. */
    private static String javaHome(String compiledIn) {
        if (Posix.access(Platform.encode(compiledIn), 0) == 0) {
            return compiledIn;
        }
        byte[] named = Posix.variable(Platform.encode("JAVA_HOME"));
        return named == null || named.length == 0 ? compiledIn : Platform.decode(named);
    }

    private static String[] options() {
        byte[][] options = Launch.properties();
        String[] pairs = new String[2 * options.length];
        for (int i = 0; i < options.length; i++) {
            String option = Platform.decode(options[i]);
            int equals = option.indexOf('=');
            pairs[2 * i] = equals < 0 ? option : option.substring(0, equals);
            pairs[2 * i + 1] = equals < 0 ? "" : option.substring(equals + 1);
        }
        return pairs;
    }

    private static String[] concatenate(String[] first, String[] second) {
        String[] both = new String[first.length + second.length];
        System.arraycopy(first, 0, both, 0, first.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }
}
