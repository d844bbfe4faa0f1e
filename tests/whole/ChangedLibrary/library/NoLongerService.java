package library;

public class NoLongerService implements Service {
    public String old() { return ""; }
}
