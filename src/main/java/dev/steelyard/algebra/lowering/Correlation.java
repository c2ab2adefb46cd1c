package dev.steelyard.algebra.lowering;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * How a subquery depends on the query around it. Every subquery becomes a join, whose inner side starts with key columns
 * that tell for which outer rows each of its rows holds.
 *
 * <p>At first the conditions that read the outer query are lifted out of the WHERE, and their inner columns are the keys. Where
 * that cannot work, the subquery is lowered again over a <i>domain</i>: the distinct outer values, as one more table.
 */
final class Correlation {
    /** In a lifted expression, the columns from this one on are the outer values. */
    static final int OUTER = 1 << 20;

    /** An aggregate with no GROUP BY has a row even where no inner row has the keys, so its result is computed after the join. */
    record LoneRow(RexNode exists, List<RexNode> values, IntPredicate isCount) {}

    private final @Nullable Scope outer;
    private final boolean allowed;
    private final List<RexNode> values = new ArrayList<>();
    private @Nullable Node domain;

    /** Over the keys and the outer values. */
    private List<RexNode> link = List.of();

    private boolean needsDomain;
    private boolean single;
    private @Nullable LoneRow loneRow;

    private Correlation(@Nullable Scope outer, boolean allowed) {
        this.outer = outer;
        this.allowed = allowed;
    }

    static Correlation with(Scope outer) {
        return new Correlation(outer, true);
    }

    static Correlation refusing(@Nullable Scope outer) {
        return new Correlation(outer, false);
    }

    /** The same outer values, read from a domain that is made of these outer rows. */
    Correlation overDomain(Step step, Node rows) {
        Correlation again = new Correlation(outer, true);
        again.values.addAll(values);
        List<String> names = values.stream()
                .map(value -> value instanceof RexInputRef same ? rows.names().get(same.getIndex()) : "outer_value")
                .toList();
        Node asked = Nodes.project(step, rows, values, names);
        again.domain = Nodes.aggregate(step, asked, asked.all(), List.of());
        return again;
    }

    Optional<Node> domain() {
        return Optional.ofNullable(domain);
    }

    Optional<RexNode> column(@Nullable Name qualifier, Name name, boolean lifted) {
        Optional<RexNode> found = find(qualifier, name);
        if (found.isPresent() && !allowed) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "reads \"" + name.text() + "\" of an outer query in a FROM, a WITH or a set operation",
                    "move the condition to the WHERE of the subquery itself");
        }
        return found.map(value -> {
            if (!values.contains(value)) {
                values.add(value);
            }
            if (lifted || domain != null) {
                return new RexInputRef(values.indexOf(value) + (lifted ? OUTER : 0), Types.nullable(value.getType()));
            }
            // The rest is lowered only to find the other outer values that it reads.
            needsDomain = true;
            return Literals.nullOf(Types.of(value));
        });
    }

    private Optional<RexNode> find(@Nullable Name qualifier, Name name) {
        try {
            return Optional.ofNullable(outer).map(scope -> scope.column(qualifier, name));
        } catch (Misuse e) {
            if (e.code() == Code.UNKNOWN_COLUMN || e.code() == Code.UNKNOWN_STEP) {
                return Optional.empty();
            }
            throw e;
        }
    }

    static boolean isLifted(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression).length() > OUTER;
    }

    /** Takes the conjuncts of the subquery's WHERE that read the outer query, and gives the keys. */
    List<RexNode> keys(List<RexNode> conjuncts, boolean isPlain) {
        if (domain != null) {
            link = domain.all().asList().stream()
                    .map(key -> domainLink(requireNonNull(domain).column(key), conjuncts))
                    .toList();
            return domain.columns();
        }
        Equalities equal = Equalities.of(Rex.and(conjuncts), OUTER);
        if (equal.rest().isEmpty()) {
            link = IntStream.range(0, equal.left().size())
                    .mapToObj(key -> Rex.test(
                            "equals",
                            new RexInputRef(
                                    key, Types.nullable(equal.left().get(key).getType())),
                            RexUtil.shift(equal.right().get(key), OUTER)))
                    .toList();
            return equal.left();
        }
        // Below a grouping or a limit, only an equality picks the same rows before it as after it.
        needsDomain |= !isPlain;
        List<RexNode> keys = new ArrayList<>();
        link = conjuncts.stream()
                .map(conjunct -> conjunct.accept(new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef column) {
                        if (column.getIndex() < OUTER && !keys.contains(column)) {
                            keys.add(column);
                        }
                        return column.getIndex() < OUTER
                                ? new RexInputRef(keys.indexOf(column), column.getType())
                                : column;
                    }
                }))
                .toList();
        return keys;
    }

    /** A plain equality can be hashed, and is enough if a comparison in the subquery finds no row for a NULL. */
    private static RexNode domainLink(RexNode key, List<RexNode> conjuncts) {
        boolean rejectsNull = conjuncts.stream()
                .anyMatch(conjunct -> conjunct instanceof RexCall call
                        && call.isA(SqlKind.BINARY_COMPARISON)
                        && !call.getKind().name().contains("DISTINCT")
                        && call.getOperands().contains(key));
        return Comparisons.compare(rejectsNull ? "equals" : "is_not_distinct_from", key, RexUtil.shift(key, OUTER));
    }

    List<RexNode> link() {
        return link;
    }

    /** Whether each outer row meets one value of the keys, so that grouping by them sums up all that it meets. */
    boolean isByKeys() {
        return domain != null || Equalities.of(Rex.and(link), OUTER).rest().isEmpty();
    }

    boolean needsDomain() {
        return needsDomain;
    }

    void requireDomain() {
        needsDomain |= domain == null;
    }

    /** A lifted expression over a join, in which the subquery's columns follow so many of the outer query's. */
    RexNode joined(RexNode lifted, IntFunction<RexNode> inner) {
        return Fallibility.guard(
                Rex.substitute(lifted, column -> column >= OUTER ? values.get(column - OUTER) : inner.apply(column)));
    }

    void limitToOneRow() {
        single = true;
    }

    boolean isLimitedToOneRow() {
        return single;
    }

    void finishAfterJoin(LoneRow row) {
        loneRow = row;
    }

    Optional<LoneRow> loneRow() {
        return Optional.ofNullable(loneRow);
    }
}
