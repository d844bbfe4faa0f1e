package jdk.internal.logger;

import jdk.internal.cortado.Intrinsics;

final class LoggerFinderLoader$Patch {
    private static final Object lock = new Object();

    /** As on HotSpot, System.Logger writes through java.util.logging. */
    private static System.LoggerFinder loadDefaultImplementation() {
        Intrinsics.keep("sun.util.logging.internal.LoggingProviderImpl");
        return (System.LoggerFinder)
                jdk.internal.cortado.Invoker.instantiate("sun.util.logging.internal.LoggingProviderImpl");
    }
}
