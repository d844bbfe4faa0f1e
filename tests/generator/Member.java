package generator;

/** One declaration of a selector. Its `type` may be narrower than the selector's, which makes javac write a bridge. */
record Member(Type holder, Selector selector, Type type, Access access, Role role) {
    enum Role {
        PLAIN,
        FINAL,
        /** A final field that constructors set. */
        BLANK_FINAL,
        ABSTRACT,
        SYNCHRONIZED,
        UNREAD,
        UNWRITTEN,
        /** A field that is only ever given one value. */
        CONSTANT,
    }

    boolean isAssignable() {
        return selector.isField() && role != Role.FINAL && role != Role.BLANK_FINAL && role != Role.UNWRITTEN;
    }

    boolean isAbstract() {
        return role == Role.ABSTRACT;
    }
}
