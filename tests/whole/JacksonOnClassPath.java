// classpath: jackson-core jackson-databind jackson-annotations
// sources: WithJackson
// reflective
import jackson.Zoo;

/** Jackson is not part of the program, but reflects on it all the same. */
public class JacksonOnClassPath {
    public static void main(String[] args) throws Exception {
        Zoo.roundTrips();
    }
}
