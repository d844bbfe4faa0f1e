package generator;

import java.util.List;
import java.util.Random;

/** The source of all choices. The library specifies its algorithm, so a seed always gives the same program. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        // Neighbouring seeds would start alike.
        random = new Random(seed * 0x9e3779b97f4a7c15L);
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    long bits() {
        return random.nextLong();
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    /** Returns null if there is no choice. */
    <T> T pick(List<T> choices) {
        return choices.isEmpty() ? null : choices.get(below(choices.size()));
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[below(choices.length)];
    }
}
