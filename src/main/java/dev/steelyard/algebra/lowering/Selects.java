package dev.steelyard.algebra.lowering;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.ParsedExpression;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Lowers one SELECT, clause by clause. */
final class Selects {
    /** One column of the select list: an expression, or a column that a star stands for. */
    record Item(String name, @Nullable SqlNode written, Function<Scope, RexNode> value) {}

    private final Queries queries;
    private final SqlSelect select;
    private final Queries.Tail tail;
    private final Correlation correlation;
    private final FromClause from;
    private final List<Item> items = new ArrayList<>();

    Selects(Queries queries, SqlSelect select, Queries.Tail tail, Correlation correlation) {
        this.queries = queries;
        this.select = select;
        this.tail = tail;
        this.correlation = correlation;
        FromClause written = FromClause.of(queries, select.getFrom());
        this.from = correlation
                .domain()
                .map(domain -> FromClause.hidden(domain).beside(written))
                .orElse(written);
        select.getSelectList().forEach(item -> items.addAll(queries.at(item, () -> items(item))));
    }

    Relation lower() {
        Scope columns = new FromClause.Tabled(from, correlation, false);
        List<SqlNode> results = Stream.of(
                        select.getSelectList().stream(),
                        Stream.ofNullable(select.getHaving()),
                        Stream.ofNullable(select.getQualify()),
                        select.getWindowList().stream(),
                        tail.order().stream())
                .<SqlNode>flatMap(Function.identity())
                .toList();
        List<SqlCall> aggregates = results.stream().flatMap(Calls::aggregates).toList();
        boolean groups = select.getGroup() != null || select.getHaving() != null || !aggregates.isEmpty();
        Layers rows = new Layers(queries.step(), from.tables().get(0));
        List<RexNode> keys =
                where(rows, !groups && !tail.cuts() && results.stream().noneMatch(Calls::hasWindow));
        if (!groups) {
            return results(rows.node(), columns, keys);
        }
        Grouped grouped = new Grouped(queries, rows, columns, keys);
        grouped.group(select.getGroup(), written -> listed(written, false).map(items::get), aggregates);
        if (!correlation.link().isEmpty() && grouped.isWhole()) {
            return loneRow(grouped);
        }
        Layers kept = new Layers(queries.step(), grouped.node());
        filter(kept, orListed(grouped), select.getHaving());
        return results(kept.node(), grouped, grouped.node().columns().subList(0, keys.size()));
    }

    /** Joins the tables, and gives the keys by which the rows belong to those of an outer query. */
    private List<RexNode> where(Layers rows, boolean isPlain) {
        Map<Boolean, List<FromClause.Condition>> nested = Stream.concat(
                        from.deferred().stream(),
                        Calls.conjuncts(select.getWhere())
                                .map(written -> new FromClause.Condition(written, from.columns())))
                .collect(Collectors.partitioningBy(each -> Calls.hasSubquery(each.written())));
        boolean lifts = correlation.domain().isEmpty();
        List<RexNode> conjuncts = queries
                .context()
                .each(
                        requireNonNull(nested.get(false)),
                        each -> condition(each.written(), each.scope(correlation, lifts)))
                .stream()
                .flatMap(condition -> JoinOrder.conjuncts(condition).stream())
                .toList();
        List<RexNode> lifted = conjuncts.stream().filter(Correlation::isLifted).toList();
        List<FromClause.Condition> subqueries = requireNonNull(nested.get(true));
        List<RexNode> own = conjuncts.stream()
                .filter(conjunct -> !lifted.contains(conjunct))
                .toList();
        List<RexNode> last = subqueries.isEmpty()
                ? List.of()
                : own.stream()
                        .filter(conjunct -> Fallibility.canFail(conjunct) && !conjunct.isA(SqlKind.EQUALS))
                        .toList();
        if (!lifted.isEmpty() && own.stream().anyMatch(Fallibility::canFail)) {
            // Lifted out, the conditions on the outer row would no longer shield one that can fail.
            correlation.requireDomain();
        }
        rows.replace(JoinOrder.join(
                queries.step(),
                from.tables(),
                own.stream().filter(conjunct -> !last.contains(conjunct)).toList()));
        subqueries.forEach(each -> filter(rows, each.scope(correlation, false), each.written()));
        rows.replace(RowSteps.filtered(
                queries.step(),
                rows.node(),
                last.stream().map(Fallibility::guard).toList()));
        return correlation.keys(correlation.domain().isPresent() ? conjuncts : lifted, isPlain);
    }

    private void filter(Layers rows, Scope columns, @Nullable SqlNode condition) {
        Subqueries subqueries = new Subqueries(queries, rows, columns);
        for (SqlNode conjunct : Calls.conjuncts(condition).toList()) {
            if (!queries.at(conjunct, () -> subqueries.filters(conjunct))) {
                RexNode holds = Fallibility.guard(condition(conjunct, subqueries));
                rows.replace(Nodes.filter(queries.step(), rows.node(), holds));
            }
        }
    }

    private Relation results(Node input, Scope columns, List<RexNode> keys) {
        List<SqlWindow> declared =
                select.getWindowList().stream().map(SqlWindow.class::cast).toList();
        return Windows.over(queries.context(), input, keys, windows -> {
            Layers rows = windows.layers();
            Scope scope = windows.scope(new Subqueries(queries, rows, columns), declared);
            List<RexNode> row = new ArrayList<>(keys);
            row.addAll(queries.context().each(items, item -> item.value().apply(scope)));
            List<RelFieldCollation> order = tail.order().stream()
                    .map(key -> queries.at(key, () -> orderKey(key, scope, row, keys.size())))
                    .toList();
            SqlNode qualify = select.getQualify();
            if (qualify != null) {
                RexNode holds = Fallibility.guard(condition(qualify, orListed(scope)));
                rows.replace(Nodes.filter(queries.step(), rows.node(), holds));
            }
            return shaped(rows.node(), row, keys.size(), order);
        });
    }

    /** The row holds the keys, the select list, and whatever else the order needs. */
    private Relation shaped(Node input, List<RexNode> row, int keys, List<RelFieldCollation> order) {
        Step step = queries.step();
        int width = keys + items.size();
        List<String> names = IntStream.range(0, row.size())
                .mapToObj(column -> column >= keys && column < width
                        ? items.get(column - keys).name()
                        : row.get(column) instanceof RexInputRef same
                                ? input.names().get(same.getIndex())
                                : "sort_key")
                .toList();
        Node rows = Nodes.project(step, input, row, names);
        if (select.isDistinct()) {
            rows = Nodes.aggregate(step, rows, rows.all(), List.of());
        }
        rows = Tails.cut(step, rows, keys, order, tail);
        if (tail.limit().orElse(2) <= 1) {
            correlation.limitToOneRow();
        }
        return new Relation(
                rows.width() == width
                        ? rows
                        : Nodes.pick(step, rows, ImmutableBitSet.range(width).asList()),
                names());
    }

    private RelFieldCollation orderKey(SqlNode written, Scope scope, List<RexNode> row, int keys) {
        WindowReader.Ordering key = WindowReader.Ordering.of(written);
        int column = listed(key.value(), true).map(item -> keys + item).orElseGet(() -> {
            RexNode value = queries.value(key.value(), orListed(scope));
            if (!row.contains(value)) {
                if (select.isDistinct()) {
                    throw new Misuse(
                            Code.BAD_QUERY,
                            "orders distinct rows by something that it does not select",
                            "add it to the select list");
                }
                row.add(value);
            }
            return row.indexOf(value);
        });
        Orders.sortable(row.get(column));
        return Orders.collation(column, key.descending(), key.nullsFirst());
    }

    private Relation loneRow(Grouped grouped) {
        Scope scope = grouped.lifting(new FromClause.Tabled(from, correlation, true));
        SqlNode having = select.getHaving();
        boolean isCut = tail.offset() > 0 || tail.limit().orElse(1) == 0;
        RexNode exists = isCut ? Rex.FALSE : having == null ? Rex.TRUE : Rex.test("is_true", condition(having, scope));
        correlation.finishAfterJoin(new Correlation.LoneRow(
                exists, items.stream().map(item -> item.value().apply(scope)).toList(), grouped::isCount));
        return new Relation(grouped.node(), names());
    }

    /** The item that a position or a name stands for. In ORDER BY an item's name hides a column's; elsewhere it does not. */
    private Optional<Integer> listed(SqlNode written, boolean hidesColumns) {
        boolean isColumn = !hidesColumns
                && written instanceof SqlIdentifier name
                && name.isSimple()
                && from.find(null, queries.name(name)).isPresent();
        return isColumn ? Optional.empty() : Tails.listed(queries, written, names());
    }

    /** The scope, in which a name that no table has may be that of an item. */
    private Scope orListed(Scope scope) {
        return new Scope() {
            @Override
            public RexNode column(@Nullable Name qualifier, Name name) {
                Optional<Integer> item =
                        qualifier == null && from.find(null, name).isEmpty()
                                ? Columns.lookUp(names(), name)
                                : Optional.empty();
                return item.map(index -> items.get(index).value().apply(scope))
                        .orElseGet(() -> scope.column(qualifier, name));
            }

            @Override
            public Optional<RexNode> resolve(SqlCall call, Translator translator) {
                return scope.resolve(call, translator);
            }
        };
    }

    private List<Item> items(SqlNode written) {
        if (written instanceof SqlIdentifier star && star.isStar()) {
            Name table = queries.translator().qualifier(star);
            if (from.star(table).isEmpty()) {
                throw from.unknown(table, new Name("*", false, queries.step().span()));
            }
            return from.star(table).stream()
                    .map(column -> new Item(
                            column.name(),
                            null,
                            scope -> scope.column(
                                    column.table() == null
                                            ? null
                                            : new Name(
                                                    column.table(),
                                                    true,
                                                    queries.step().span()),
                                    new Name(column.name(), true, queries.step().span()))))
                    .toList();
        }
        boolean isAliased = written.getKind() == SqlKind.AS;
        SqlNode value = isAliased ? ((SqlCall) written).operand(0) : written;
        String name = isAliased ? queries.name(((SqlCall) written).operand(1)).text() : nameOf(value);
        return List.of(new Item(name, value, scope -> queries.value(value, scope)));
    }

    private String nameOf(SqlNode value) {
        if (value instanceof SqlIdentifier column) {
            return from.find(queries.translator().qualifier(column), queries.name(column))
                    .map(FromClause.Visible::name)
                    .orElse(queries.name(column).text());
        }
        return value instanceof SqlCall call
                        && call.getOperator() instanceof SqlFunction
                        && !names().contains(ParsedExpression.functionName(call))
                ? ParsedExpression.functionName(call)
                : "column_" + (items.size() + 1);
    }

    private List<String> names() {
        return items.stream().map(Item::name).toList();
    }

    private RexNode condition(SqlNode written, Scope scope) {
        return queries.at(
                written, () -> Comparisons.condition(queries.translator().value(written, scope)));
    }
}
