package other;

public interface Visible extends Hidden {}

interface Hidden {
    Object FIELD = System.out.printf("initialized%n");

    default void any() {}
}
