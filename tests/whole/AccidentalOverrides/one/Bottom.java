package one;

/** Overrides the method of `Top`, and not the one of `Middle` between them. */
public class Bottom extends two.Middle {
    String name(int n) { return "bottom"; }
}
