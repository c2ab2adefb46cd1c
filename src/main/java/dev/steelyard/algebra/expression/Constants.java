package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.diagnostic.InvalidFlowException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/**
 * The values that are fixed for a whole run.
 *
 * @param parameters by name, ignoring case; one with a reported mistake is {@link Rex#broken}
 */
public record Constants(Map<String, RexNode> parameters, RexNode now, UserFunctions functions) {
    public RexNode parameter(String name) {
        RexNode value = parameters.get(name);
        if (value == null) {
            throw new Misuse(
                    Code.UNKNOWN_PARAMETER,
                    "uses the parameter \"" + name + "\", which the flow does not declare",
                    Hints.closest(name, parameters.keySet())
                            .map(close -> "did you mean \"" + close + "\"?")
                            .orElse("declare it under params:, with a type"));
        }
        if (value.getType().equals(Types.BROKEN)) {
            throw InvalidFlowException.alreadyReported();
        }
        return value;
    }

    Optional<RexNode> clock(String function) {
        return Optional.ofNullable(
                switch (function.toLowerCase(Locale.ROOT)) {
                    case "current_timestamp", "now" -> now;
                    case "localtimestamp" -> Casts.cast(now, DataType.TIMESTAMP);
                    case "current_date" -> Casts.cast(now, DataType.DATE);
                    case "current_time", "localtime" -> Casts.cast(now, DataType.of(Kind.TIME));
                    default -> null;
                });
    }
}
