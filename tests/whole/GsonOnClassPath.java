// classpath: gson
// sources: WithGson
// reflective
import gson.Library;

/** Gson is not part of the program, but reflects on it all the same. */
public class GsonOnClassPath {
    public static void main(String[] args) {
        Library.roundTrips();
    }
}
