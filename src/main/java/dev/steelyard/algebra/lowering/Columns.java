package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.flow.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Finds columns by the names that a user wrote. */
final class Columns {
    /** For an expression that may read no column. */
    static final Scope NONE = (qualifier, name) -> {
        throw new Misuse(
                Code.BAD_EXPRESSION,
                "reads \"" + name.text() + "\" where only constants and parameters belong",
                "text goes in 'single quotes'");
    };

    private Columns() {}

    static Scope of(Node node) {
        return (qualifier, name) -> {
            checkQualifier(node, qualifier, name);
            return sound(node.column(find(node.names(), name, "its input")));
        };
    }

    static void checkQualifier(Node node, @Nullable Name qualifier, Name name) {
        if (qualifier != null && !qualifier.matches(node.step().ownId())) {
            throw new Misuse(
                    Code.UNKNOWN_COLUMN,
                    "reads \"" + qualifier.text() + "." + name.text() + "\"",
                    "only the on: of a join or lookup names a step; write " + name.text() + " alone");
        }
    }

    static int find(List<String> names, Name name, String owner) {
        return lookUp(names, name)
                .orElseThrow(() -> new Misuse(
                        Code.UNKNOWN_COLUMN,
                        "reads \"" + name.text() + "\", which " + owner + " does not have",
                        Hints.choose(name.text(), names, "columns")));
    }

    static Optional<Integer> lookUp(List<String> names, Name name) {
        List<Integer> found = name.findIn(names);
        if (found.size() > 1) {
            throw new Misuse(
                    Code.AMBIGUOUS_NAME,
                    "uses \"" + name.text() + "\", which could be "
                            + found.stream().map(names::get).collect(Collectors.joining(" or ")),
                    "put the exact name in double quotes");
        }
        return found.stream().findFirst();
    }

    /** Stops quietly at a column whose mistake has been reported. */
    static RexNode sound(RexNode column) {
        if (column.getType().equals(Types.BROKEN)) {
            throw InvalidFlowException.alreadyReported();
        }
        return column;
    }
}
