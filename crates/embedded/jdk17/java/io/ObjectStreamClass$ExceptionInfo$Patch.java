package java.io;

class ObjectStreamClass$ExceptionInfo$Patch {
    String message;

    native InvalidClassException newInvalidClassException();
}
