package dev.steelyard.algebra.expression;

import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.flow.Name;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.jspecify.annotations.Nullable;

/** What the columns and aggregates of an expression stand for. */
@FunctionalInterface
public interface Scope {
    /** For an input whose own mistake hides its columns. */
    Scope UNKNOWN = (qualifier, name) -> {
        throw InvalidFlowException.alreadyReported();
    };

    /** Throws a {@link Misuse} if there is no such column. */
    RexNode column(@Nullable Name qualifier, Name name);

    /** The value of a call that depends on more than its operands, such as a window function or a subquery. */
    default Optional<RexNode> resolve(SqlCall call, Translator translator) {
        return Optional.empty();
    }

    /** Present where aggregates are allowed. */
    default Optional<Grouping> grouping() {
        return Optional.empty();
    }

    /** The scope of an aggregate's arguments, the condition on the rows that it sees, and what takes the aggregate. */
    record Grouping(Scope rows, RexNode among, AggregateFunctions.Collector collector) {
        public Grouping(Scope rows, AggregateFunctions.Collector collector) {
            this(rows, Rex.TRUE, collector);
        }
    }
}
