package java.util.concurrent;

import java.util.HashMap$Patch;

class ConcurrentHashMap$Patch {
    static Class<?> comparableClassFor(Object key) {
        return HashMap$Patch.comparableClassFor(key);
    }
}
