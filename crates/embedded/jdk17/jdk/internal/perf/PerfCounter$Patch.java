package jdk.internal.perf;

/** These counters exist for tools that attach to HotSpot, so here they count nothing. */
final class PerfCounter$Patch {
    static final boolean REPLACES_CONSTRUCTORS = true;

    private final String name;

    static {
        int none = 0;
    }

    private PerfCounter$Patch(String name, int type) {
        this.name = name;
    }

    public long get() {
        return 0;
    }

    public void set(long value) {}

    public void add(long value) {}
}
