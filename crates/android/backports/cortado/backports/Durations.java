package cortado.backports;

import java.time.Duration;

@Of("java/time/Duration")
final class Durations {
    @Below(37)
    static boolean isPositive(Duration duration) {
        return !duration.isNegative() && !duration.isZero();
    }
}
