package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexNode;

/** Lowers the steps that work on each row alone. */
final class RowSteps {
    private RowSteps() {}

    /** One node for each conjunct, so that one which a database cannot run holds back only itself. */
    static Node filter(Context context, Node input, Operation.Filter filter) {
        List<RexNode> conjuncts = context.diagnostics()
                .attempt(() -> context.conjuncts(filter.condition(), Columns.of(input)))
                .orElse(List.of());
        return filtered(context.step(), input, conjuncts.isEmpty() ? List.of(Rex.TRUE) : conjuncts);
    }

    static Node filtered(Step step, Node input, List<RexNode> conjuncts) {
        Node node = input;
        for (RexNode conjunct : conjuncts) {
            node = Nodes.filter(step, node, conjunct);
        }
        return node;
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
}
