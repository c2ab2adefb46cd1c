package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.diagnostic.Code;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Lowers a join with a LATERAL query, which is a subquery that may give an outer row several rows and columns. */
final class Laterals {
    private Laterals() {}

    static boolean isLateral(SqlNode table) {
        return FromClause.aliased(table).get(0).getKind() == SqlKind.LATERAL;
    }

    static FromClause join(Queries queries, SqlJoin join) {
        JoinType written = join.getJoinType();
        if (!EnumSet.of(JoinType.COMMA, JoinType.CROSS, JoinType.INNER, JoinType.LEFT)
                        .contains(written)
                || join.isNatural()
                || join.getConditionType() == JoinConditionType.USING) {
            throw new Misuse(
                    Code.UNSUPPORTED,
                    "joins a LATERAL query in a way that is not supported",
                    "use a comma, CROSS JOIN, or an inner or left join with ON");
        }
        FromClause left = FromClause.of(queries, join.getLeft());
        Correlation outer = Correlation.refusing(queries.around());
        Layers rows = new Layers(queries.step(), JoinOrder.join(queries.step(), left.tables(), List.of()));
        List<SqlNode> aliased = FromClause.aliased(join.getRight());
        Subquery query = Subquery.of(
                new Subqueries(queries, rows, new FromClause.Tabled(left, outer, false)),
                ((SqlCall) aliased.get(0)).operand(0),
                false);
        String alias = aliased.size() > 1 ? queries.name(aliased.get(1)).text() : null;
        List<String> names = queries.columnNames(
                query.inner().names(), aliased.stream().skip(2).toList());
        Function<List<RexNode>, List<FromClause.Visible>> beside = values -> Stream.concat(
                        left.columns().stream(),
                        IntStream.range(0, names.size())
                                .mapToObj(column ->
                                        new FromClause.Visible(alias, names.get(column), values.get(column), true)))
                .toList();

        SqlNode on = join.getCondition();
        List<RexNode> values = query.pair(
                written == JoinType.LEFT ? JoinRelType.LEFT : JoinRelType.INNER,
                found -> on == null
                        ? Rex.TRUE
                        : Comparisons.condition(queries.value(
                                on,
                                new FromClause.Tabled(
                                        new FromClause(List.of(), beside.apply(found), List.of()), outer, false))));
        Node joined = Nodes.project(
                queries.step(),
                rows.node(),
                Stream.concat(rows.node().columns().stream().limit(left.width()), values.stream())
                        .toList(),
                Stream.concat(rows.node().names().stream().limit(left.width()), names.stream())
                        .toList());
        return new FromClause(
                List.of(joined), beside.apply(joined.columns().subList(left.width(), joined.width())), left.deferred());
    }
}
