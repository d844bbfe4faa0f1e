package java.io;

/** Only a name for the JDK's private class. Its constructor reads the fields of one class from the stream. */
class ObjectInputStream$FieldValues$Patch {
    ObjectInputStream$FieldValues$Patch(ObjectInputStream$Patch stream, ObjectStreamClass desc, boolean tracks)
            throws IOException {}
}
