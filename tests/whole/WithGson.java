// jars: gson
// reflective
import gson.Library;

/** Gson is part of the program, and there are no rules. */
public class WithGson {
    public static void main(String[] args) {
        Library.roundTrips();
    }
}
