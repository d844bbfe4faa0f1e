interface Second {
    default String name() { return "second"; }
}

interface Third extends First {
    String name();
}
