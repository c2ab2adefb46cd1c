package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns a list of tables and the conditions of a WHERE into joins, so that no two meet without a condition if one connects them. */
final class JoinOrder {
    private final Step step;
    private final List<Node> tables;
    private final List<ImmutableBitSet> spans = new ArrayList<>();
    private final List<RexNode> pending;

    /** For each column of the joins so far, its position among the tables as they are listed. */
    private final List<Integer> placed = new ArrayList<>();

    private JoinOrder(Step step, List<Node> tables, List<RexNode> conjuncts) {
        this.step = step;
        this.tables = tables;
        this.pending = new ArrayList<>(conjuncts);
        int width = 0;
        for (Node table : tables) {
            spans.add(table.all().shift(width));
            width += table.width();
        }
    }

    /** The columns of all the tables, as they are listed. A condition that can fail sees only rows that the others accept. */
    static Node join(Step step, List<Node> tables, List<RexNode> conjuncts) {
        return new JoinOrder(step, tables, conjuncts).join();
    }

    /** The operands of a top-level AND, with those that every branch of an OR repeats taken out of it. */
    static List<RexNode> conjuncts(RexNode condition) {
        List<RexNode> conjuncts = new ArrayList<>();
        for (RexNode conjunct : Rex.conjuncts(condition)) {
            List<List<RexNode>> branches = RexUtil.flattenOr(List.of(conjunct)).stream()
                    .map(Rex::conjuncts)
                    .toList();
            List<RexNode> common = branches.size() < 2
                    ? List.of()
                    : branches.get(0).stream()
                            .filter(part -> !Fallibility.canFail(part)
                                    && branches.stream().allMatch(branch -> branch.contains(part)))
                            .toList();
            conjuncts.addAll(common);
            conjuncts.add(
                    common.isEmpty()
                            ? conjunct
                            : Rex.or(branches.stream()
                                    .map(branch -> Rex.and(branch.stream()
                                            .filter(part -> !common.contains(part))
                                            .toList()))
                                    .toList()));
        }
        return conjuncts;
    }

    private Node join() {
        List<Integer> waiting =
                new ArrayList<>(ImmutableBitSet.range(1, tables.size()).asList());
        Node joined = filtered(0);
        placed.addAll(spans.get(0).asList());
        while (!waiting.isEmpty()) {
            Integer next = Collections.min(waiting, Comparator.comparing(this::distance));
            waiting.remove(next);
            boolean needsRiskyKey = distance(next) == 1;
            List<RexNode> keys = pending.stream()
                    .filter(conjunct -> needsRiskyKey && isKey(conjunct, next))
                    .toList();
            Node right = filtered(next);
            placed.addAll(spans.get(next).asList());
            List<RexNode> conditions =
                    take(conjunct -> keys.contains(conjunct) || isSafeWithin(conjunct, ImmutableBitSet.of(placed)));
            joined = Nodes.join(
                    step,
                    joined,
                    right,
                    Rex.and(conditions.stream()
                            .map(conjunct -> over(placed, Fallibility.guard(conjunct)))
                            .toList()),
                    JoinRelType.INNER);
        }
        List<Integer> listed =
                IntStream.range(0, placed.size()).map(placed::indexOf).boxed().toList();
        Node rows = listed.equals(joined.all().asList()) ? joined : Nodes.pick(step, joined, listed);
        return RowSteps.filtered(
                step, rows, pending.stream().map(Fallibility::guard).toList());
    }

    /** 0 for a table that an equality ties to those joined, 1 if that can fail, 2 for another condition, and 3 for none. */
    private int distance(int table) {
        ImmutableBitSet reach = ImmutableBitSet.of(placed).union(spans.get(table));
        return pending.stream()
                .filter(conjunct -> reach.contains(reads(conjunct))
                        && reads(conjunct).intersects(spans.get(table))
                        && !spans.get(table).contains(reads(conjunct)))
                .mapToInt(conjunct -> isKey(conjunct, table) ? (Fallibility.canFail(conjunct) ? 1 : 0) : 2)
                .min()
                .orElse(3);
    }

    private boolean isKey(RexNode conjunct, int table) {
        List<Integer> columns = Stream.concat(placed.stream(), spans.get(table).asList().stream())
                .toList();
        return columns.containsAll(reads(conjunct).asList())
                && !Equalities.of(over(columns, conjunct), placed.size()).isEmpty();
    }

    private Node filtered(int table) {
        ImmutableBitSet span = spans.get(table);
        return RowSteps.filtered(
                step,
                tables.get(table),
                take(conjunct -> isSafeWithin(conjunct, span)).stream()
                        .map(conjunct -> over(span.asList(), conjunct))
                        .toList());
    }

    private List<RexNode> take(Predicate<RexNode> wanted) {
        List<RexNode> taken = pending.stream().filter(wanted).toList();
        pending.removeAll(taken);
        return taken;
    }

    private static boolean isSafeWithin(RexNode conjunct, ImmutableBitSet columns) {
        return !Fallibility.canFail(conjunct) && columns.contains(reads(conjunct));
    }

    private static ImmutableBitSet reads(RexNode conjunct) {
        return RelOptUtil.InputFinder.bits(conjunct);
    }

    private static RexNode over(List<Integer> columns, RexNode conjunct) {
        return Rex.renumber(conjunct, columns::indexOf);
    }
}
