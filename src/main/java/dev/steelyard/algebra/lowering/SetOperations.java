package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Lowers UNION, INTERSECT, EXCEPT and VALUES. All compare rows by grouping, so NULLs match and no join is needed. */
final class SetOperations {
    private SetOperations() {}

    static Relation combine(Context context, SqlKind kind, boolean all, List<Relation> sides) {
        Step step = context.step();
        List<String> names = sides.get(0).names();
        sameWidth(kind.name(), sides.stream().map(Relation::names).toList());
        List<Node> inputs = Unions.alike(
                context,
                sides.stream().map(Relation::node).toList(),
                sides.stream().map(Relation::values).toList(),
                names);
        if (kind == SqlKind.UNION) {
            Node united = Nodes.union(step, inputs);
            return new Relation(all ? united : Nodes.aggregate(step, united, united.all(), List.of()), names);
        }
        List<Node> marked = new ArrayList<>();
        for (Node input : inputs) {
            // With ALL, the second copy of a row on one side pairs only with the second on the other.
            Node copies = all
                    ? Nodes.append(step, input, Window.whole(input.columns()).rowNumber(), "copy")
                    : input;
            marked.add(Nodes.append(step, copies, Literals.integer(marked.size()), "side"));
        }
        Node both = Nodes.union(step, marked);
        int side = both.width() - 1;
        Node grouped = Nodes.aggregate(
                step,
                both,
                ImmutableBitSet.range(side),
                List.of(
                        Nodes.aggregateCall("min", DataType.INTEGER, List.of(side), "first_side"),
                        Nodes.aggregateCall("max", DataType.INTEGER, List.of(side), "last_side")));
        RexNode wanted = kind == SqlKind.INTERSECT
                ? Rex.test("less", grouped.column(side), grouped.column(side + 1))
                : Rex.test("equals", grouped.column(side + 1), Literals.integer(0));
        return new Relation(
                Nodes.pick(
                        step,
                        Nodes.filter(step, grouped, wanted),
                        ImmutableBitSet.range(names.size()).asList()),
                names);
    }

    static Relation values(Context context, List<List<RexNode>> rows) {
        sameWidth("VALUES", rows);
        List<String> names = IntStream.rangeClosed(1, rows.get(0).size())
                .mapToObj(position -> "column_" + position)
                .toList();
        List<DataType> types = Unions.types(context, rows, names);
        List<List<RexNode>> typed = rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> Casts.exactly(row.get(column), types.get(column)))
                        .toList())
                .toList();
        if (typed.stream().flatMap(List::stream).allMatch(RexLiteral.class::isInstance)) {
            return Relation.of(Nodes.values(
                    context.step(),
                    Types.row(names, types.stream().map(Types::toCalcite).toList()),
                    typed.stream()
                            .map(row -> row.stream().map(RexLiteral.class::cast).toList())
                            .toList()));
        }
        List<Node> branches = typed.stream()
                .map(row -> Nodes.project(context.step(), Nodes.oneRow(context.step()), row, names))
                .toList();
        return Relation.of(branches.size() == 1 ? branches.get(0) : Nodes.union(context.step(), branches));
    }

    private static void sameWidth(String operation, List<? extends List<?>> rows) {
        List<String> widths =
                rows.stream().map(row -> String.valueOf(row.size())).distinct().toList();
        if (widths.size() > 1) {
            throw new Misuse(
                    Code.BAD_QUERY,
                    "has a " + operation + " of rows with " + String.join(" and ", widths) + " columns",
                    "give each the same number");
        }
    }
}
