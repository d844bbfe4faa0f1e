package library;

public interface Service {
    String old();
    static String callAdded(Service service) { return ""; }
    static String callShared(Service service) { return ""; }
}
