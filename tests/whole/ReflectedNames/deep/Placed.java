package deep;

public class Placed {}
