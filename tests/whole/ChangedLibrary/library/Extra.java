package library;

public interface Extra {
    default String shared() { return "extra"; }
}
