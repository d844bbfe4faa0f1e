package library;

public interface Service {
    String old();
    String added();
    default String shared() { return "service"; }
    static String callAdded(Service service) { return service.added(); }
    static String callShared(Service service) { return service.shared(); }
}
