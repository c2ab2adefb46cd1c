package dev.steelyard.algebra.lowering;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/** A scope that has subqueries too. Each is joined to the rows that it stands among, and never multiplies them. */
record Subqueries(Queries queries, Layers rows, Scope columns) implements Scope {
    private static final Map<SqlKind, String> ORDERINGS = Map.of(
            SqlKind.LESS_THAN,
            "less",
            SqlKind.LESS_THAN_OR_EQUAL,
            "at_most",
            SqlKind.GREATER_THAN,
            "greater",
            SqlKind.GREATER_THAN_OR_EQUAL,
            "at_least",
            SqlKind.EQUALS,
            "equals",
            SqlKind.NOT_EQUALS,
            "not_equals");

    @Override
    public RexNode column(@Nullable Name qualifier, Name name) {
        return columns.column(qualifier, name);
    }

    @Override
    public Optional<RexNode> resolve(SqlCall call, Translator translator) {
        return columns.resolve(call, translator).or(() -> Optional.ofNullable(value(call)));
    }

    /** Applies a condition of a WHERE as a semi or anti join, if it has that form. */
    boolean filters(SqlNode conjunct) {
        boolean negated = conjunct.getKind() == SqlKind.NOT;
        if (!((negated ? ((SqlCall) conjunct).operand(0) : conjunct) instanceof SqlCall test)) {
            return false;
        }
        if (test.getKind() == SqlKind.EXISTS) {
            Subquery.of(this, test.operand(0), false).keep(!negated, List.of());
            return true;
        }
        if ((test.getKind() == SqlKind.IN || test.getKind() == SqlKind.NOT_IN)
                && test.operand(1).isA(SqlKind.QUERY)) {
            List<RexNode> sought = sought(test);
            boolean wanted = negated == (test.getKind() == SqlKind.NOT_IN);
            Subquery.of(this, test.operand(1), !wanted).keep(wanted, sought);
            return true;
        }
        return false;
    }

    private @Nullable RexNode value(SqlCall call) {
        if (call.isA(SqlKind.QUERY)) {
            return Subquery.of(this, call, true).scalar();
        }
        if (call.getKind() == SqlKind.EXISTS) {
            return Subquery.of(this, call.operand(0), true).exists();
        }
        boolean isIn = call.getKind() == SqlKind.IN || call.getKind() == SqlKind.NOT_IN;
        if (!(isIn || call.getOperator() instanceof SqlQuantifyOperator)
                || !call.operand(1).isA(SqlKind.QUERY)) {
            return null;
        }
        List<RexNode> sought = sought(call);
        if (sought.size() > 1) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "compares several columns with a subquery inside a larger expression",
                    "use EXISTS");
        }
        // That all values pass is that none passes the opposite.
        boolean all = call.getKind() == SqlKind.ALL || call.getKind() == SqlKind.NOT_IN;
        SqlKind comparison = isIn ? SqlKind.EQUALS : ((SqlQuantifyOperator) call.getOperator()).comparisonKind;
        RexNode any = Subquery.of(this, call.operand(1), true)
                .any(
                        requireNonNull(ORDERINGS.get(all && !isIn ? comparison.negateNullSafe() : comparison)),
                        sought.get(0));
        return all ? Rex.test("not", any) : any;
    }

    private List<RexNode> sought(SqlCall test) {
        SqlNode left = test.operand(0);
        List<SqlNode> parts = left.getKind() == SqlKind.ROW ? ((SqlCall) left).getOperandList() : List.of(left);
        return parts.stream().map(part -> queries.value(part, this)).toList();
    }
}
