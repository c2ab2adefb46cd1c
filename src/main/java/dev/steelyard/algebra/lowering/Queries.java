package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.ParsedExpression;
import dev.steelyard.flow.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the {@code sql} step to the same operators as the other steps. This class takes the outer shape of a query: its
 * WITH, its set operations, and its ORDER BY and LIMIT.
 *
 * @param tables the CTEs in reach, innermost first, and then the steps
 * @param around the scope of the query that this one stands in, if it is a subquery
 */
record Queries(
        Context context,
        Translator translator,
        List<Table> tables,
        @Nullable Scope around) {
    record Table(String name, Relation rows) {}

    /** The ORDER BY, OFFSET and LIMIT that follow a query. */
    record Tail(List<SqlNode> order, long offset, OptionalLong limit) {
        static final Tail NONE = new Tail(List.of(), 0, OptionalLong.empty());

        boolean cuts() {
            return offset > 0 || limit.isPresent();
        }
    }

    static Node sql(Context context, List<Node> inputs, Operation.Sql sql) {
        ParsedExpression parsed = new ParsedExpression(sql.query());
        List<Table> steps = IntStream.range(0, inputs.size())
                .mapToObj(index -> new Table(
                        context.step().nameOf(context.step().inputs().get(index)), Relation.of(inputs.get(index))))
                .toList();
        Translator translator = new Translator(parsed, context.subject(), context.constants(), Columns.NONE);
        Relation result = new Queries(context, translator, steps, null).query(parsed.query(context.subject()));
        Row row = new Row();
        for (int column = 0; column < result.names().size(); column++) {
            row.add(
                    new Name(result.names().get(column), true, sql.query().span()),
                    result.node().column(column),
                    "rename one with AS");
        }
        return row.over(context.step(), result.node());
    }

    Step step() {
        return context.step();
    }

    Name name(SqlNode identifier) {
        return translator.parsed().name((SqlIdentifier) identifier, ((SqlIdentifier) identifier).names.size() - 1);
    }

    <T> T at(SqlNode node, Supplier<T> work) {
        return context.at(translator.parsed().span(node), work);
    }

    RexNode value(SqlNode node, Scope scope) {
        return Fallibility.guard(translator.value(node, scope));
    }

    /** For a subquery of a SELECT with that scope. */
    Queries within(Scope scope) {
        return new Queries(context, translator, tables, scope);
    }

    /** A query that may not read the columns of one around it. */
    Relation query(SqlNode query) {
        return query(query, Correlation.refusing(around));
    }

    Relation query(SqlNode query, Correlation correlation) {
        return query(query, Tail.NONE, correlation);
    }

    private Relation query(SqlNode query, Tail tail, Correlation correlation) {
        return at(query, () -> {
            if (query instanceof SqlWith with) {
                return with(with).query(with.body, tail, correlation);
            }
            if (query instanceof SqlSelect select) {
                return new Selects(this, select, tail, correlation).lower();
            }
            if (query instanceof SqlOrderBy ordered && tail.equals(Tail.NONE)) {
                Tail written = new Tail(
                        ordered.orderList.getList().stream()
                                .filter(Objects::nonNull)
                                .toList(),
                        count(ordered.offset).orElse(0),
                        count(ordered.fetch));
                return query(ordered.query, written, correlation);
            }
            Relation rows = query instanceof SqlOrderBy ? query(query) : combination((SqlCall) query);
            return Tails.of(this, rows, tail);
        });
    }

    Relation table(SqlIdentifier written) {
        Name name = translator.parsed().tableName(written);
        return tables.stream()
                .filter(table -> name.matches(table.name()))
                .min(Comparator.comparing(table -> !table.name().equals(name.text())))
                .map(Table::rows)
                .orElseThrow(() -> new Misuse(
                        Code.UNKNOWN_STEP,
                        "reads \"" + name.text() + "\", which is not a step",
                        Hints.choose(
                                name.text(), tables.stream().map(Table::name).toList(), "tables")));
    }

    /** The relation under the column names that an alias lists, if it lists any. */
    Relation renamed(Relation rows, @Nullable List<SqlNode> columns) {
        if (columns == null || columns.isEmpty()) {
            return rows;
        }
        List<String> names = columnNames(rows.names(), columns);
        return new Relation(Nodes.project(step(), rows.node(), rows.node().columns(), names), names);
    }

    List<String> columnNames(List<String> own, List<SqlNode> listed) {
        if (!listed.isEmpty() && listed.size() != own.size()) {
            throw new Misuse(Code.BAD_QUERY, "gives " + listed.size() + " names to " + own.size() + " columns", null);
        }
        return listed.isEmpty()
                ? own
                : listed.stream().map(column -> name(column).text()).toList();
    }

    private Queries with(SqlWith with) {
        Queries reach = this;
        for (SqlNode each : with.withList) {
            SqlWithItem item = (SqlWithItem) each;
            if (item.recursive.booleanValue()) {
                throw new Misuse(
                        Code.UNSUPPORTED,
                        "uses WITH RECURSIVE, which is not supported in this release",
                        "put it in the query of a read, or use a series step");
            }
            Relation rows = reach.query(item.query);
            Table table = new Table(name(item.name).text(), at(item.name, () -> renamed(rows, item.columnList)));
            Stream<Table> unhidden =
                    reach.tables.stream().filter(other -> !name(item.name).matches(other.name()));
            reach = new Queries(
                    context,
                    translator,
                    Stream.concat(Stream.of(table), unhidden).toList(),
                    around);
        }
        return reach;
    }

    private Relation combination(SqlCall call) {
        if (call.getKind() == SqlKind.VALUES) {
            return SetOperations.values(
                    context,
                    call.getOperandList().stream()
                            .map(row -> ((SqlCall) row)
                                    .getOperandList().stream()
                                            .map(cell -> value(cell, Columns.NONE))
                                            .toList())
                            .toList());
        }
        if (!(call.getOperator() instanceof SqlSetOperator operator)) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "has a kind of table that is not supported in this release",
                    "a table is a step's id, a query or VALUES; for UNNEST, use an unnest step");
        }
        return SetOperations.combine(
                context, call.getKind(), operator.isAll(), context.each(call.getOperandList(), this::query));
    }

    private OptionalLong count(@Nullable SqlNode written) {
        if (written == null) {
            return OptionalLong.empty();
        }
        RexNode count = written instanceof SqlDynamicParam parameter
                ? context.constants().parameter(translator.parsed().parameterAt(parameter))
                : value(written, Columns.NONE);
        return OptionalLong.of(
                Literals.exactValue(Orders.count(count)).orElseThrow().longValueExact());
    }
}
