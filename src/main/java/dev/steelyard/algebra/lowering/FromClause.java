package dev.steelyard.algebra.lowering;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.flow.Name;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a FROM, side by side, and the names by which their columns are known.
 *
 * @param deferred conditions of its inner joins that are left to the WHERE
 */
record FromClause(List<Node> tables, List<Visible> columns, List<Condition> deferred) {
    /**
     * A column.
     *
     * @param table null for the one that USING merges from two
     * @param bare false for those two, which then need their table's name
     */
    record Visible(@Nullable String table, String name, RexNode value, boolean bare) {
        Visible shifted(int by) {
            return new Visible(table, name, RexUtil.shift(value, by), bare);
        }
    }

    /** A conjunct, with the columns that are in reach where it is written. */
    record Condition(SqlNode written, List<Visible> columns) {
        Condition shifted(int by) {
            return new Condition(
                    written, columns.stream().map(column -> column.shifted(by)).toList());
        }

        Scope scope(Correlation correlation, boolean lifted) {
            return new Tabled(new FromClause(List.of(), columns, List.of()), correlation, lifted);
        }
    }

    /** Columns that no name reaches. */
    static FromClause hidden(Node table) {
        return new FromClause(List.of(table), List.of(), List.of());
    }

    static FromClause of(Queries queries, @Nullable SqlNode from) {
        if (from == null) {
            return hidden(Nodes.oneRow(queries.step()));
        }
        return queries.at(from, () -> from instanceof SqlJoin join ? join(queries, join) : table(queries, from));
    }

    int width() {
        return tables.stream().mapToInt(Node::width).sum();
    }

    FromClause beside(FromClause right) {
        for (Visible column : right.columns) {
            if (column.table() != null
                    && columns.stream().anyMatch(other -> column.table().equalsIgnoreCase(other.table()))) {
                throw new Misuse(
                        Code.DUPLICATE_NAME, "has two tables named \"" + column.table() + "\"", "give one an alias");
            }
        }
        return new FromClause(
                Stream.concat(tables.stream(), right.tables.stream()).toList(),
                Stream.concat(columns.stream(), right.columns.stream().map(column -> column.shifted(width())))
                        .toList(),
                Stream.concat(deferred.stream(), right.deferred.stream().map(condition -> condition.shifted(width())))
                        .toList());
    }

    /** What {@code *} or {@code table.*} stands for. */
    List<Visible> star(@Nullable Name table) {
        return columns.stream()
                .filter(column ->
                        table == null ? column.bare() : column.table() != null && names(table, column.table()))
                .toList();
    }

    /** The table {@code lanes.big} is called {@code big}, and answers to its whole name too. */
    private static boolean names(Name written, String table) {
        String last = written.text().substring(written.text().indexOf('.') + 1);
        return written.matches(table) || new Name(last, written.exact(), written.span()).matches(table);
    }

    /** Empty if the name may be one of a query around this one. */
    Optional<Visible> find(@Nullable Name table, Name name) {
        List<Visible> reach = star(table);
        List<Visible> matches =
                reach.stream().filter(column -> name.matches(column.name())).toList();
        List<Visible> same = matches.stream()
                .filter(column -> column.name().equals(name.text()))
                .toList();
        boolean oneTable = matches.stream().map(Visible::table).distinct().count() == 1;
        if (matches.size() > 1 && !(oneTable && same.size() == 1)) {
            throw new Misuse(
                    Code.AMBIGUOUS_NAME,
                    "uses \"" + name.text() + "\", which could be "
                            + matches.stream()
                                    .map(column -> (column.table() == null ? "" : column.table() + ".") + column.name())
                                    .collect(Collectors.joining(" or ")),
                    "put its table's name before it");
        }
        if (matches.isEmpty() && table != null && !reach.isEmpty()) {
            throw unknown(table, name);
        }
        return Stream.concat(same.stream(), matches.stream()).findFirst();
    }

    Misuse unknown(@Nullable Name table, Name name) {
        if (table != null && star(table).isEmpty()) {
            return new Misuse(
                    Code.UNKNOWN_STEP,
                    "reads \"" + table.text() + "." + name.text() + "\", but has no table \"" + table.text()
                            + "\" there",
                    Hints.choose(
                            table.text(),
                            columns.stream()
                                    .map(Visible::table)
                                    .filter(Objects::nonNull)
                                    .distinct()
                                    .toList(),
                            "tables"));
        }
        return new Misuse(
                Code.UNKNOWN_COLUMN,
                "reads \"" + name.text() + "\", which "
                        + (table == null ? "none of its tables has" : "\"" + table.text() + "\" does not have"),
                Hints.choose(
                        name.text(), star(table).stream().map(Visible::name).toList(), "columns"));
    }

    /** The table, then its alias and column names if it has them. */
    static List<SqlNode> aliased(SqlNode table) {
        return table instanceof SqlCall call && call.getKind() == SqlKind.AS ? call.getOperandList() : List.of(table);
    }

    private static FromClause table(Queries queries, SqlNode from) {
        List<SqlNode> aliased = aliased(from);
        SqlNode source = aliased.get(0);
        Relation rows = queries.renamed(
                source instanceof SqlIdentifier step ? queries.table(step) : queries.query(source),
                aliased.stream().skip(2).toList());
        String table = aliased.size() > 1 || source instanceof SqlIdentifier
                ? queries.name(aliased.get(aliased.size() > 1 ? 1 : 0)).text()
                : null;
        return new FromClause(
                List.of(rows.node()),
                IntStream.range(0, rows.names().size())
                        .mapToObj(column -> new Visible(
                                table, rows.names().get(column), rows.node().column(column), true))
                        .toList(),
                List.of());
    }

    private static FromClause join(Queries queries, SqlJoin join) {
        if (Laterals.isLateral(join.getRight())) {
            return Laterals.join(queries, join);
        }
        List<FromClause> sides =
                queries.context().each(List.of(join.getLeft(), join.getRight()), side -> of(queries, side));
        FromClause both = sides.get(0).beside(sides.get(1));
        JoinType written = join.getJoinType();
        if (written == JoinType.COMMA || written == JoinType.CROSS) {
            return both;
        }
        if (!EnumSet.of(JoinType.INNER, JoinType.LEFT, JoinType.RIGHT, JoinType.FULL)
                .contains(written)) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "uses a kind of join that is not supported in this release",
                    "use EXISTS, or a lookup step");
        }
        JoinRelType type = JoinRelType.valueOf(written.name());
        List<RexNode> conjuncts = new ArrayList<>();
        List<Visible> merged = new ArrayList<>();
        List<Visible> columns = new ArrayList<>(both.columns);
        for (Name name : shared(queries, join, sides)) {
            Visible left =
                    sides.get(0).find(null, name).orElseThrow(() -> sides.get(0).unknown(null, name));
            Visible right = sides.get(1)
                    .find(null, name)
                    .orElseThrow(() -> sides.get(1).unknown(null, name))
                    .shifted(sides.get(0).width());
            conjuncts.add(Comparisons.compare("equals", left.value(), right.value()));
            RexNode value = type == JoinRelType.FULL
                    ? Comparisons.coalesce(List.of(left.value(), right.value()))
                    : (type == JoinRelType.RIGHT ? right : left).value();
            merged.add(new Visible(null, left.name(), value, true));
            columns.replaceAll(column -> column.equals(left) || column.equals(right)
                    ? new Visible(column.table(), column.name(), column.value(), false)
                    : column);
        }
        OnClause on = new OnClause(queries, sides, type);
        if (join.getConditionType() == JoinConditionType.ON) {
            conjuncts.addAll(on.conjuncts(requireNonNull(join.getCondition())));
        } else if (merged.isEmpty() && !join.isNatural()) {
            throw new Misuse(
                    Code.BAD_QUERY,
                    "has a join with no ON or USING",
                    "to pair every row with every other, write CROSS JOIN");
        }
        return new FromClause(
                List.of(on.join(conjuncts)),
                Stream.concat(merged.stream(), columns.stream()).toList(),
                on.deferred());
    }

    private static List<Name> shared(Queries queries, SqlJoin join, List<FromClause> sides) {
        if (join.isNatural()) {
            return sides.get(0).star(null).stream()
                    .map(column -> new Name(column.name(), false, queries.step().span()))
                    .filter(name -> sides.get(1).find(null, name).isPresent())
                    .toList();
        }
        return join.getCondition() instanceof SqlNodeList using
                ? using.stream().map(queries::name).toList()
                : List.of();
    }

    /**
     * The scope of these columns and then of the query around them.
     *
     * @param lifted whether the expression will be evaluated among the outer query's rows
     */
    record Tabled(FromClause from, Correlation correlation, boolean lifted) implements Scope {
        @Override
        public RexNode column(@Nullable Name qualifier, Name name) {
            return from.find(qualifier, name)
                    .map(column -> Columns.sound(column.value()))
                    .or(() -> correlation.column(qualifier, name, lifted))
                    .orElseThrow(() -> from.unknown(qualifier, name));
        }
    }
}
