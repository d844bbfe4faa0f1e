package made;

public class Made extends Host {
    public String run() { return inherited(++counter); }
}
