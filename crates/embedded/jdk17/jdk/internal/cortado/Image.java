package jdk.internal.cortado;

/** What the compiler knows of the whole program. It fills only the fields that reachable code reads. */
public final class Image {
    public int mainCode;
    public Class<?> mainClass;
    /** Every class that can be found by name, sorted by name. Arrays are not listed. */
    public Class<?>[] classes;
    /** The sorted names of the program's classes that exist but were not compiled. */
    public String[] absentClasses;
    /** The hash codes, big-endian, of the names of all the JDK's classes in java and javax. */
    public byte[] libraryClassHashes;
    /** Sorted, with no leading slash. */
    public String[] resourceNames;
    public byte[][] resources;
    /** A pack of the JDK's resources and bundles that the string literals name. */
    public byte[] jdkResources;
    /** What --add-opens gave, each as "module/package". */
    public String[] openPackages;
    /** Services and providers, alternating, that the JDK's modules declare and that can be constructed. */
    public Class<?>[] moduleProviders;
    /** Every string literal, sorted. */
    public String[] strings;
    /** boolean, char, float, double, byte, short, int, long and void. */
    public Class<?>[] primitives;
    /** Names and values, alternating, that describe the JDK compiled in. */
    public String[] systemProperties;
    /** Rows of seven: a package of the program, and the titles, versions and vendors that its manifest gives. */
    public String[] packageVersions;
    /** What {@link ProxyClass} copies, and the size of that class object. */
    public Class<?> proxyTemplate;
    public int proxyTemplateSize;

    private Image() {}
}
