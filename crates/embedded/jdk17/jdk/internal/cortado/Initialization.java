package jdk.internal.cortado;

import static java.lang.Class$Patch.of;

/**
 * Class initialization, as in JVMS 5.5, with one lock for all classes. It needs no Thread object, and uses no
 * class that has an initializer unless one fails.
 */
final class Initialization {
    // The values of `Class.initState`. Any other is RUNNING plus the id of the thread that is initializing it.
    static final int DONE = 0;
    private static final int NOT_STARTED = 1;
    private static final int FAILED = 2;
    private static final int RUNNING = 3;

    private static int waiters;
    private static Failure failures;

    /** Why a class failed, for the errors that its later uses get. */
    private static final class Failure {
        Class<?> failed;
        Error cause;
        Failure next;
    }

    private Initialization() {}

    static void run(Class<?> c) {
        Class$Patch self = of(c);
        int running = RUNNING + Threads.currentId();
        if (self.initState == running) {
            return;
        }
        // HotSpot initializes much of the JDK before main, so programs do not expect a class of it to be lost to
        // a stack or a heap that was nearly full at its first use.
        boolean inJdk = (self.flags & Class$Patch.PROGRAM) == 0;
        boolean borrowedStack = inJdk && Threads.borrowStack();
        boolean openedReserve = inJdk && !Memory.useReserve(true);
        try {
            runOnce(c, running);
        } finally {
            if (borrowedStack) {
                Threads.returnStack();
            }
            if (openedReserve) {
                Memory.useReserve(false);
            }
        }
    }

    /** Between claiming the class and releasing it, only what is in the try can overflow the stack. */
    private static void runOnce(Class<?> c, int running) {
        Class$Patch self = (Class$Patch) (Object) c;
        int state;
        synchronized (Initialization.class) {
            while ((state = self.initState) >= RUNNING) {
                waiters++;
                Threads.await(Initialization.class, Threads.FOREVER, false);
                waiters--;
            }
            if (state == NOT_STARTED) {
                self.initState = running;
            }
        }
        if (state == DONE) {
            return;
        }
        if (state == FAILED) {
            throw failedBefore(c);
        }
        int outcome = FAILED;
        try {
            runInitializers(c);
            outcome = DONE;
        } catch (Throwable thrown) {
            remember(c, thrown);
            throw thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
        } finally {
            synchronized (Initialization.class) {
                self.initState = outcome;
                if (waiters != 0) {
                    Initialization.class.notifyAll();
                }
            }
        }
    }

    private static void runInitializers(Class<?> c) {
        Class$Patch self = of(c);
        if ((self.flags & Class$Patch.INITIALIZABLE) == 0) {
            throw ImageClasses.notCompiled("the initializer of ".concat(c.getName()), c.getName(), "");
        }
        if (self.initializeFirst != null) {
            for (Class<?> first : self.initializeFirst) {
                Support.initialize(first);
            }
        }
        if (self.initializer != 0) {
            Intrinsics.call(self.initializer);
        }
    }

    private static void remember(Class<?> c, Throwable thrown) {
        try {
            StringBuilder text = new StringBuilder("Exception ").append(thrown.getClass().getName());
            String message = Throwable$Patch.detailMessage(thrown);
            if (message != null) {
                text.append(": ").append(message);
            }
            text.append(" [in thread \"").append(Thread.currentThread().getName()).append("\"]");
            Failure failure = new Failure();
            failure.failed = c;
            failure.cause = new ExceptionInInitializerError(text.toString());
            Throwable$Patch.copyTrace(thrown, failure.cause);
            synchronized (Initialization.class) {
                failure.next = failures;
                failures = failure;
            }
        } catch (VirtualMachineError exhausted) {
            // The first error matters more than the cause of later ones.
        }
    }

    private static Error failedBefore(Class<?> c) {
        Error error = new NoClassDefFoundError("Could not initialize class ".concat(c.getName()));
        synchronized (Initialization.class) {
            for (Failure failure = failures; failure != null; failure = failure.next) {
                if (failure.failed == c) {
                    error.initCause(failure.cause);
                }
            }
        }
        return error;
    }
}
