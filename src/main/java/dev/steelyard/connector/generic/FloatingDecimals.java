package dev.steelyard.connector.generic;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;

/** Decimals in a database that holds them as 64-bit integers or floats. */
final class FloatingDecimals {
    /** A float keeps every decimal of this many digits. Any after them are the noise of its arithmetic. */
    private static final MathContext SURE = new MathContext(15, RoundingMode.HALF_UP);

    private static final int MOST_DIGITS = 17;

    private FloatingDecimals() {}

    /** The Long or Double from which the number can be read back, if there is one. */
    static Optional<Object> stored(BigDecimal number) {
        if (number.stripTrailingZeros().scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
            return Optional.of(number.longValue());
        }
        double nearest = number.doubleValue();
        return Double.isFinite(nearest) && shortest(nearest).compareTo(number) == 0
                ? Optional.of(nearest)
                : Optional.empty();
    }

    /** The decimal that a finite float stands for. In a decimal(10,2), the sum 0.30000000000000004 stands for 0.3. */
    static BigDecimal read(double stored, DataType type) {
        BigDecimal number = shortest(stored);
        return type.kind() == Kind.DECIMAL && number.scale() > type.scale()
                ? number.round(SURE).stripTrailingZeros()
                : number;
    }

    /** Before Java 19, {@link Double#toString} sometimes gives more digits than it needs. */
    private static BigDecimal shortest(double stored) {
        BigDecimal printed = BigDecimal.valueOf(stored);
        for (int digits = SURE.getPrecision(); digits <= MOST_DIGITS && digits < printed.precision(); digits++) {
            BigDecimal shorter = printed.round(new MathContext(digits));
            if (shorter.doubleValue() == stored) {
                return shorter.stripTrailingZeros();
            }
        }
        return printed.stripTrailingZeros();
    }
}
