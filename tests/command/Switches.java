/** A switch on an enum of its own, and one on the platform's. */
public class Switches {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static int rank(Suit suit) {
        switch (suit) {
            case SPADES: return 4;
            case DIAMONDS: return 2;
            default: return 0;
        }
    }

    public static void main(String[] args) {
        for (Suit suit : Suit.values()) System.out.println(suit.name() + rank(suit));
        switch (Thread.currentThread().getState()) {
            case RUNNABLE: System.out.println("running"); break;
            default: System.out.println("not running");
        }
    }
}
