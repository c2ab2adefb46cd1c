package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.ParsedExpression;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Lowers the GROUP BY and the aggregates of a SELECT, and is then the scope of what follows them. */
final class Grouped implements Scope {
    private static final int MOST_SETS = 256;

    private final Queries queries;
    private final Scope columns;
    private final Scope arguments;
    private final Groups groups;
    private final ImmutableBitSet apart;
    private final IdentityHashMap<SqlNode, RexNode> aggregates = new IdentityHashMap<>();
    private final IdentityHashMap<SqlNode, RexNode> listedKeys = new IdentityHashMap<>();
    private List<ImmutableBitSet> sets = List.of();
    private boolean computesKeys;
    private Node node;

    /** The outer keys, those of a correlated subquery, are part of every grouping. */
    Grouped(Queries queries, Layers rows, Scope columns, List<RexNode> outerKeys) {
        this.queries = queries;
        this.columns = columns;
        this.arguments = new Subqueries(queries, rows, columns);
        this.groups = new Groups(rows::node);
        this.node = rows.node();
        outerKeys.forEach(key -> groups.addKey(key, nameOf(key)));
        this.apart = ImmutableBitSet.range(outerKeys.size());
    }

    /** The function finds the item of the select list that a key stands for. */
    void group(@Nullable List<SqlNode> written, Function<SqlNode, Optional<Selects.Item>> listed, List<SqlCall> calls) {
        sets = List.of(apart);
        for (SqlNode element : written == null ? List.<SqlNode>of() : written) {
            List<ImmutableBitSet> choices = queries.at(element, () -> sets(element, listed));
            sets = limited(sets.stream()
                    .flatMap(set -> choices.stream().map(set::union))
                    .toList());
        }
        if (!apart.isEmpty() && sets.size() > 1) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "has grouping sets in a subquery that reads the query around it",
                    "join to the grouped rows instead");
        }
        Scope collecting = new Scope() {
            @Override
            public RexNode column(@Nullable Name qualifier, Name name) {
                return Grouped.this.column(qualifier, name);
            }

            @Override
            public Optional<Grouping> grouping() {
                return Optional.of(new Grouping(arguments, groups::collect));
            }
        };
        queries.context()
                .each(
                        calls,
                        call -> Optional.ofNullable(
                                aggregates.put(call, queries.translator().value(call, collecting))));
        node = sets.size() == 1 ? groups.aggregate(queries.step()) : groups.aggregate(queries.step(), sets);
    }

    Node node() {
        return node;
    }

    /** Whether it makes one group of all its rows, or of all those for one outer row. */
    boolean isWhole() {
        return groups.keyCount() == apart.cardinality();
    }

    boolean isCount(int column) {
        return groups.isCount(column);
    }

    /** For results that are computed among the outer query's rows, whose columns that scope finds. */
    Scope lifting(Scope outer) {
        return new Scope() {
            @Override
            public RexNode column(@Nullable Name qualifier, Name name) {
                RexNode value = outer.column(qualifier, name);
                if (!Correlation.isLifted(value)) {
                    throw ungrouped(name);
                }
                return value;
            }

            @Override
            public Optional<RexNode> resolve(SqlCall call, Translator translator) {
                return Optional.ofNullable(aggregates.get(call));
            }
        };
    }

    @Override
    public RexNode column(@Nullable Name qualifier, Name name) {
        RexNode value = columns.column(qualifier, name);
        return value instanceof RexLiteral ? value : groups.keyFor(value).orElseThrow(() -> ungrouped(name));
    }

    @Override
    public Optional<RexNode> resolve(SqlCall call, Translator translator) {
        if (aggregates.containsKey(call) || listedKeys.containsKey(call)) {
            return Optional.ofNullable(aggregates.getOrDefault(call, listedKeys.get(call)));
        }
        if (ParsedExpression.functionName(call).equals("grouping")) {
            return Optional.of(groupingOf(call));
        }
        return computesKeys
                ? new Diagnostics()
                        .attempt(() -> queries.value(call, columns))
                        .filter(value -> !Rex.isConstant(value))
                        .flatMap(groups::keyFor)
                : Optional.empty();
    }

    private List<ImmutableBitSet> sets(SqlNode element, Function<SqlNode, Optional<Selects.Item>> listed) {
        List<SqlNode> parts = element instanceof SqlCall call
                ? call.getOperandList()
                : element instanceof SqlNodeList list ? list : List.of();
        String kind = element instanceof SqlCall call
                ? ParsedExpression.functionName(call)
                : element instanceof SqlNodeList ? "row" : "";
        Supplier<List<ImmutableBitSet>> each = () ->
                parts.stream().flatMap(part -> sets(part, listed).stream()).toList();
        return switch (kind) {
            case "row" -> List.of(ImmutableBitSet.union(each.get()));
            case "grouping sets" -> each.get();
            case "rollup" -> {
                List<ImmutableBitSet> levels = each.get();
                yield IntStream.rangeClosed(0, levels.size())
                        .mapToObj(dropped -> ImmutableBitSet.union(levels.subList(0, levels.size() - dropped)))
                        .toList();
            }
            case "cube" -> {
                List<ImmutableBitSet> all = List.of(ImmutableBitSet.of());
                for (ImmutableBitSet part : each.get()) {
                    all = limited(all.stream()
                            .flatMap(set -> Stream.of(set.union(part), set))
                            .toList());
                }
                yield all;
            }
            default -> List.of(ImmutableBitSet.of(key(element, listed.apply(element))));
        };
    }

    private int key(SqlNode written, Optional<Selects.Item> item) {
        RexNode value =
                item.map(listed -> listed.value().apply(arguments)).orElseGet(() -> queries.value(written, arguments));
        RexNode key = groups.keyFor(value)
                .orElseGet(
                        () -> groups.addKey(value, item.map(Selects.Item::name).orElseGet(() -> nameOf(value))));
        item.map(Selects.Item::written).ifPresent(listed -> listedKeys.put(listed, key));
        computesKeys |= !(value instanceof RexInputRef);
        return ((RexInputRef) key).getIndex();
    }

    /** A bit for each argument, which is 1 where the row's set leaves that key out. */
    private RexNode groupingOf(SqlCall call) {
        List<Integer> keys = call.getOperandList().stream()
                .map(argument -> groups.keyFor(queries.value(argument, columns))
                        .map(key -> ((RexInputRef) key).getIndex())
                        .orElseThrow(() -> new Misuse(
                                Code.BAD_EXPRESSION, "gives grouping() something that it does not group by", null)))
                .toList();
        List<RexNode> results = sets.stream()
                .map(set -> Literals.integer(
                        keys.stream().mapToLong(key -> set.get(key) ? 0 : 1).reduce(0, (bits, bit) -> bits * 2 + bit)))
                .toList();
        RexNode set = node.column(node.width() - 1);
        return sets.size() == 1
                ? results.get(0)
                : Comparisons.caseOf(
                        IntStream.range(0, sets.size() - 1)
                                .mapToObj(index -> Rex.test("equals", set, Literals.integer(index)))
                                .toList(),
                        results);
    }

    private String nameOf(RexNode key) {
        return key instanceof RexInputRef same && same.getIndex() < node.width()
                ? node.names().get(same.getIndex())
                : "group_key";
    }

    private static List<ImmutableBitSet> limited(List<ImmutableBitSet> sets) {
        if (sets.size() > MOST_SETS) {
            throw new Misuse(
                    Code.BAD_QUERY,
                    "has more than " + MOST_SETS + " grouping sets",
                    "list those that it needs with GROUPING SETS");
        }
        return sets;
    }

    private static Misuse ungrouped(Name name) {
        return new Misuse(
                Code.BAD_EXPRESSION,
                "reads \"" + name.text() + "\" outside an aggregate, but does not group by it",
                "add it to GROUP BY, or write an aggregate such as max(" + name.text() + ")");
    }
}
