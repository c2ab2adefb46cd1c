package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Coercion;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Lowers the steps that work on each row alone, and the union. */
final class RowSteps {
    private RowSteps() {}

    /** One node for each conjunct, so that one which a database cannot run holds back only itself. */
    static Node filter(Context context, Node input, Operation.Filter filter) {
        List<RexNode> conjuncts = context.diagnostics()
                .attempt(() -> context.conjuncts(filter.condition(), Columns.of(input)))
                .orElse(List.of());
        Node node = input;
        for (RexNode conjunct : conjuncts.isEmpty() ? List.<RexNode>of(Rex.TRUE) : conjuncts) {
            node = Nodes.filter(context.step(), node, conjunct);
        }
        return node;
    }

    /** Assignments share a projection until one reads another's result. */
    static Node derive(Context context, Node input, Operation.Derive derive) {
        Node below = input;
        Row row = Row.of(below);
        for (Operation.Assignment assignment : derive.assignments()) {
            Node sofar = row.over(context.step(), below);
            RexNode value = context.expressionOrBroken(assignment.text(), Columns.of(sofar));
            List<RexNode> computed = ((Project) sofar.rel()).getProjects();
            if (RelOptUtil.InputFinder.bits(value).asList().stream()
                    .allMatch(column -> computed.get(column) instanceof RexInputRef)) {
                value = Rex.substitute(value, computed::get);
            } else {
                below = sofar;
                row = Row.of(below);
            }
            put(context, row, assignment.name(), value);
        }
        return row.over(context.step(), below);
    }

    static Node select(Context context, Node input, Operation.Select select) {
        Row row = new Row();
        select.picks().forEach(pick -> pick(context, row, input, pick, input::column, "its input"));
        return row.over(context.step(), input);
    }

    /** Adds a picked column to a row. An unknown one is reported, and stands in the row as broken. */
    static void pick(
            Context context, Row row, Node from, Operation.Pick pick, IntFunction<RexNode> columns, String owner) {
        Name wanted = pick.column();
        Optional<Integer> found = context.diagnostics()
                .attempt(() -> context.at(wanted.span(), () -> Columns.find(from.names(), wanted, owner)));
        Name alias = pick.alias();
        Name name = alias != null
                ? alias
                : found.map(index -> new Name(from.names().get(index), wanted.exact(), wanted.span()))
                        .orElse(wanted);
        context.part(
                name.span(),
                () -> row.add(
                        name,
                        found.map(columns::apply).orElseGet(Rex::broken),
                        "rename one, as in {new_name: " + wanted.text() + "}"));
    }

    static Node drop(Context context, Node input, Operation.Drop drop) {
        Set<Integer> kept = new TreeSet<>(input.all().asList());
        drop.columns().forEach(name -> context.part(name.span(), () -> kept.remove(context.column(input, name))));
        if (kept.isEmpty()) {
            throw new Misuse(Code.BAD_VALUE, "drops every column", "keep at least one");
        }
        return Nodes.pick(context.step(), input, List.copyOf(kept));
    }

    static Node union(Context context, List<Node> inputs) {
        Node first = inputs.get(0);
        List<List<RexNode>> aligned = context.each(
                IntStream.range(0, inputs.size()).boxed().toList(),
                side -> aligned(context, first, inputs.get(side), side));
        List<DataType> types = context.each(
                first.all().asList(),
                column -> Misuse.at(
                        context.step().span(),
                        context.subject() + ", in the column \"" + first.names().get(column) + "\",",
                        () -> Coercion.common(
                                aligned.stream().map(row -> row.get(column)).toList())));
        List<Node> branches = new ArrayList<>();
        for (int side = 0; side < inputs.size(); side++) {
            List<RexNode> row = aligned.get(side);
            List<RexNode> cast = first.all().asList().stream()
                    .map(column -> Casts.exactly(row.get(column), types.get(column)))
                    .toList();
            Node input = inputs.get(side);
            branches.add(
                    cast.equals(input.columns()) ? input : Nodes.project(context.step(), input, cast, first.names()));
        }
        return Nodes.union(context.step(), branches);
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

    private static void put(Context context, Row row, Name name, RexNode value) {
        context.part(name.span(), () -> row.put(name, value));
    }
}
