package library;

public class NoLongerService {
    public String old() { return "no longer"; }
}
