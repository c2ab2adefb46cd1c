package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Coercion;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Lowers {@code union}. */
final class Unions {
    private Unions() {}

    static Node union(Context context, List<Node> inputs) {
        Node first = inputs.get(0);
        List<List<RexNode>> aligned = context.each(
                IntStream.range(0, inputs.size()).boxed().toList(),
                side -> aligned(context, first, inputs.get(side), side));
        return Nodes.union(context.step(), alike(context, inputs, aligned, first.names()));
    }

    /** Each input as its row of values, cast to the types that hold those of all the inputs. */
    static List<Node> alike(Context context, List<Node> inputs, List<List<RexNode>> rows, List<String> names) {
        List<DataType> types = types(context, rows, names);
        List<Node> branches = new ArrayList<>();
        for (Node input : inputs) {
            List<RexNode> row = rows.get(branches.size());
            List<RexNode> cast = IntStream.range(0, names.size())
                    .mapToObj(column -> Casts.exactly(row.get(column), types.get(column)))
                    .toList();
            branches.add(cast.equals(input.columns()) ? input : Nodes.project(context.step(), input, cast, names));
        }
        return branches;
    }

    static List<DataType> types(Context context, List<List<RexNode>> rows, List<String> names) {
        return context.each(
                ImmutableBitSet.range(names.size()).asList(),
                column -> Misuse.at(
                        context.step().span(),
                        context.subject() + ", in the column \"" + names.get(column) + "\",",
                        () -> Coercion.common(
                                rows.stream().map(row -> row.get(column)).toList())));
    }

    private static List<RexNode> aligned(Context context, Node first, Node other, int side) {
        List<Step.Input> inputs = context.step().inputs();
        Span span = inputs.get(side).span();
        matching(context, other, first, inputs.get(0).step(), span);
        return matching(context, first, other, inputs.get(side).step(), span);
    }

    private static List<RexNode> matching(Context context, Node model, Node node, String id, Span span) {
        return context.each(
                model.names(),
                name -> context.at(
                        span,
                        () -> node.column(Columns.lookUp(node.names(), new Name(name, false, span))
                                .orElseThrow(() -> new Misuse(
                                        Code.UNKNOWN_COLUMN,
                                        "unites \"" + id + "\", which lacks the column \"" + name + "\"",
                                        "derive it there, as in " + name
                                                + ": null, or drop it from the other inputs")))));
    }
}
