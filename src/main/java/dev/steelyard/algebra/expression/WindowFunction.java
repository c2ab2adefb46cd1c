package dev.steelyard.algebra.expression;

import dev.steelyard.diagnostic.Code;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The functions that exist only over a window. Aggregates work over one too. */
public enum WindowFunction {
    ROW_NUMBER(0, 0),
    RANK(0, 0),
    DENSE_RANK(0, 0),
    PERCENT_RANK(0, 0),
    CUME_DIST(0, 0),
    NTILE(1, 1),
    LAG(1, 3),
    LEAD(1, 3),
    FIRST_VALUE(1, 1),
    LAST_VALUE(1, 1),
    NTH_VALUE(2, 2);

    private final int leastArguments;
    private final int mostArguments;

    WindowFunction(int leastArguments, int mostArguments) {
        this.leastArguments = leastArguments;
        this.mostArguments = mostArguments;
    }

    public static Optional<WindowFunction> named(String name) {
        return Arrays.stream(values())
                .filter(function -> function.label().equals(name))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public void checkArguments(int count) {
        if (count < leastArguments || count > mostArguments) {
            String wanted = leastArguments + (mostArguments > leastArguments ? " to " + mostArguments : "");
            throw new Misuse(
                    Code.BAD_EXPRESSION, "gives " + label() + " " + count + " arguments, but it takes " + wanted, null);
        }
    }

    /** Whether it gives the value of another row. */
    public boolean picksARow() {
        return compareTo(LAG) >= 0;
    }
}
