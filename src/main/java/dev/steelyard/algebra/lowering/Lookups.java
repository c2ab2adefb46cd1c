package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import dev.steelyard.flow.Lookup;
import dev.steelyard.flow.Step;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Lowers {@code lookup} to a join, and an assertion that no row of the stream has two matches. */
final class Lookups {
    private Lookups() {}

    static Node lookup(Context context, Node stream, Node table, Lookup lookup) {
        Step step = context.step();
        String other = "\"" + step.inputs().get(1).step() + "\"";
        Pairing pairing = Pairing.of(context, stream, table, lookup.match());
        Row row = Row.of(stream);
        lookup.fetch().forEach(pick -> RowSteps.pick(context, row, table, pick, pairing::rightColumn, other));
        Equalities keys = Equalities.of(pairing.condition(), stream.width());
        if (!Facts.isUnique(table, keys.columns(1))) {
            Node ambiguous = keys.rest().isEmpty() && !keys.isEmpty()
                    ? repeatedKeys(step, pairing, keys)
                    : rowsMatchedTwice(step, pairing);
            context.effects().add(new Effect.Assertion(step, ambiguous, "keys with more than one match in " + other));
        }
        JoinRelType type = lookup.missing() == Lookup.Missing.KEEP ? JoinRelType.LEFT : JoinRelType.INNER;
        return row.over(step, pairing.join(step, type));
    }

    /** The table's repeated keys that the stream asks for. There are usually none, and then the stream is not read. */
    private static Node repeatedKeys(Step step, Pairing pairing, Equalities keys) {
        Node table = pairing.right();
        List<String> names = keys.right().stream()
                .map(key -> table.names().get(RelOptUtil.InputFinder.bits(key).nth(0)))
                .toList();
        Node repeated = repeated(step, Nodes.project(step, table, keys.right(), names), names.size());
        List<RexNode> asked = IntStream.range(0, names.size())
                .mapToObj(key -> Rex.test(
                        "equals",
                        repeated.column(key),
                        RexUtil.shift(keys.left().get(key), repeated.width())))
                .toList();
        return Nodes.join(step, repeated, pairing.left(), Rex.and(asked), JoinRelType.SEMI);
    }

    private static Node rowsMatchedTwice(Step step, Pairing pairing) {
        Node stream = pairing.left();
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(pairing.condition()).intersect(stream.all());
        Node picked = used.isEmpty()
                ? Nodes.project(step, stream, List.of(Literals.text("any row")), List.of("key"))
                : Nodes.pick(step, stream, used.asList());
        Node asked = Nodes.aggregate(step, picked, picked.all(), List.of());
        RexNode condition = Rex.substitute(
                pairing.condition(),
                column -> column < stream.width()
                        ? asked.column(used.indexOf(column))
                        : RexUtil.shift(pairing.right().column(column - stream.width()), asked.width()));
        return repeated(step, Nodes.join(step, asked, pairing.right(), condition, JoinRelType.INNER), asked.width());
    }

    /** The values of the first columns that more than one row has. */
    private static Node repeated(Step step, Node rows, int keys) {
        Node counted = Nodes.aggregate(
                step,
                rows,
                ImmutableBitSet.range(keys),
                List.of(Nodes.aggregateCall("count", DataType.BIGINT, List.of(), "matches")));
        Node repeated = Nodes.filter(step, counted, Rex.test("greater", counted.column(keys), Literals.integer(1)));
        return Nodes.pick(step, repeated, ImmutableBitSet.range(keys).asList());
    }
}
