// gone: $SwitchMap$SwitchMaps$Suit $SwitchMap$SwitchMaps$Loud $SwitchMap$SwitchMaps$Bystander
// stays: $SwitchMap$java$util$concurrent$TimeUnit $SwitchMap$Early
import static check.Check.*;

import java.util.concurrent.TimeUnit;

/** Switch maps go for the program's enums. Their initialization, in its order, and the check for null remain. */
public class SwitchMaps {
    enum Suit { CLUBS, DIAMONDS, HEARTS { public String toString() { return "red"; } }, SPADES }

    enum Loud {
        ON, OFF;
        static { show("Loud"); }
    }

    enum Bystander {
        LEFT, RIGHT;
        static { show("Bystander"); }
    }

    static int suit(Suit suit) {
        switch (suit) {
            case SPADES: return 1;
            case CLUBS:
            case HEARTS: return 2;
            default: return 3;
        }
    }

    static boolean isHearts(Suit suit) {
        switch (suit) {
            case HEARTS: return true;
            default: return false;
        }
    }

    static String loud(Loud loud) {
        return switch (note("selector", loud)) {
            case OFF -> "off";
            case ON -> "on";
        };
    }

    static int bystander(Bystander bystander) {
        switch (bystander) {
            case RIGHT: return 1;
            default: return 0;
        }
    }

    /** The platform may add constants. */
    static int unit(TimeUnit unit) {
        switch (unit) {
            case DAYS: return 1;
            case SECONDS: return 2;
            default: return 0;
        }
    }

    public static void main(String[] args) {
        show("start");
        attempt(() -> loud(null));
        for (Suit suit : Suit.values()) show(suit + " " + suit(opaque(suit)) + isHearts(suit));
        for (Loud loud : Loud.values()) show(loud(loud));
        for (Bystander each : Bystander.values()) show(bystander(each));
        for (TimeUnit unit : TimeUnit.values()) show(unit(unit));
        attempt(() -> suit(opaque((Suit) null)));
        try {
            show(Early.ONLY);
        } catch (ExceptionInInitializerError e) {
            show("too early");
        }
    }
}

/** Its map cannot be filled while its constants are made. */
enum Early {
    ONLY;

    Early() {
        switch (this) {
            case ONLY: show("only");
        }
    }
}
