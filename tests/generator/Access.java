package generator;

/** From the narrowest to the widest. */
enum Access {
    PRIVATE("private "), PACKAGE(""), PROTECTED("protected "), PUBLIC("public ");

    final String keyword;

    Access(String keyword) {
        this.keyword = keyword;
    }
}
