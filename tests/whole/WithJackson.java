// jars: jackson-core jackson-databind jackson-annotations
// reflective
import jackson.Zoo;

/** Jackson is part of the program, and there are no rules. */
public class WithJackson {
    public static void main(String[] args) throws Exception {
        Zoo.roundTrips();
    }
}
