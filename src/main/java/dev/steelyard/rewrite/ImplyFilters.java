package dev.steelyard.rewrite;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.Kind;
import dev.steelyard.flow.Lookup;
import dev.steelyard.flow.Optimize;
import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Adds the filters that follow from others at a join across sites, so that each side's source can leave rows out: a comparison
 * of one side's key holds for the other's, and an OR over both sides implies one over each. {@link PushFilters} moves them on.
 *
 * <p>A side whose unmatched rows the join keeps takes nothing from the other: a left join to this year's budgets still gives
 * last year's sales.
 */
final class ImplyFilters implements UnaryOperator<Graph> {
    /** Keeps the pass linear in a flow with very many filters. */
    private static final int MOST_KNOWN = 32;

    /** A comparison that holds for one column of all of a node's rows. */
    private record Known(Step step, int column, RexNode test) {
        Known on(RexNode other) {
            return new Known(step, ((RexInputRef) other).getIndex(), Rex.substitute(test, any -> other));
        }
    }

    private final Optimize optimize;
    private final Map<Node, List<Known>> known = new HashMap<>();
    private final List<Note> notes = new ArrayList<>();
    private Map<Node, Set<Site>> sources = Map.of();

    ImplyFilters(Optimize optimize) {
        this.optimize = optimize;
    }

    @Override
    public Graph apply(Graph graph) {
        if (graph.sites().size() < 2) {
            return graph;
        }
        sources = graph.sources();
        Graph implied = graph.rewrite((original, node) -> {
            List<Known> facts = new ArrayList<>();
            Node result = node;
            if (node.rel() instanceof Join join) {
                result = acrossKeys(original, node, join.getJoinType(), facts);
            } else if (!optimize.stopsAt(node.step())) {
                inherit(original, facts);
                if (node.rel() instanceof Filter filter && isUsable(node.step(), filter.getCondition())) {
                    result = fromFilter(original, node, filter.getCondition(), facts);
                }
            }
            known.put(original, facts.subList(0, Math.min(facts.size(), MOST_KNOWN)));
            return result;
        });
        return notes.isEmpty() ? graph : new PushFilters(optimize).apply(implied.noting(notes));
    }

    private boolean isUsable(Step step, RexNode condition) {
        return Set.of("filter", "route", "sql").contains(step.kind())
                && new Leeway(optimize).mayGoEarlier(step)
                && !Fallibility.canFail(condition);
    }

    private void inherit(Node node, List<Known> facts) {
        if (node.rel() instanceof Filter) {
            facts.addAll(knownOf(node.input()));
        }
        List<RexNode> passed = List.of();
        if (node.rel() instanceof Project project) {
            passed = project.getProjects();
        } else if (node.rel() instanceof Aggregate aggregate) {
            passed = aggregate.getGroupSet().asList().stream()
                    .map(node.input()::column)
                    .toList();
        }
        for (Known fact : passed.isEmpty() ? List.<Known>of() : knownOf(node.input())) {
            int column = passed.indexOf(node.input().column(fact.column()));
            if (column >= 0) {
                facts.add(column == fact.column() ? fact : fact.on(node.column(column)));
            }
        }
    }

    private Node fromFilter(Node original, Node node, RexNode condition, List<Known> facts) {
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(condition);
        if (used.cardinality() == 1 && Conditions.isComparison(condition) && !condition.isA(SqlKind.NOT_EQUALS)) {
            facts.add(0, new Known(node.step(), used.nth(0), condition));
        }
        if (!condition.isA(SqlKind.OR)) {
            return node;
        }
        Node join = original.input();
        while (join.rel() instanceof Filter) {
            join = join.input();
        }
        if (!(join.rel() instanceof Join pairs)
                || pairs.getJoinType() != JoinRelType.INNER
                || sourcesOf(join).size() < 2
                || optimize.stopsAt(join.step())) {
            return node;
        }
        Node rows = node.input();
        for (int side = 0; side < 2; side++) {
            ImmutableBitSet columns = side == 0
                    ? join.input().all()
                    : join.all().except(join.input().all());
            List<RexNode> weaker = RexUtil.flattenOr(List.of(condition)).stream()
                    .map(branch -> Rex.and(Rex.conjuncts(branch).stream()
                            .filter(part -> columns.contains(RelOptUtil.InputFinder.bits(part)))
                            .toList()))
                    .distinct()
                    .toList();
            if (!columns.contains(used)
                    && !weaker.contains(Rex.TRUE)
                    && runsOver(join.inputs().get(side), Rex.or(weaker))) {
                rows = Nodes.filter(node.step().implied(), rows, Rex.or(weaker));
                note(node.step(), join, side);
            }
        }
        return node.withInputs(List.of(rows));
    }

    private Node acrossKeys(Node original, Node node, JoinRelType type, List<Known> facts) {
        if (optimize.stopsAt(node.step())) {
            return node;
        }
        List<Node> inputs = new ArrayList<>(node.inputs());
        for (int side = 0; side < 2; side++) {
            Node input = original.inputs().get(side);
            List<Known> held = new ArrayList<>(knownOf(input));
            boolean losesUnmatched = side == 0
                    ? !type.generatesNullsOnRight() && type != JoinRelType.ANTI
                    : !type.generatesNullsOnLeft();
            for (Known fact : losesUnmatched ? fromOtherSide(original, side) : List.<Known>of()) {
                if (held.stream().noneMatch(other -> other.test().equals(fact.test()))) {
                    held.add(fact);
                    if (sourcesOf(original).size() > 1 && runsOver(input, fact.test())) {
                        inputs.set(side, Nodes.filter(fact.step().implied(), inputs.get(side), fact.test()));
                        note(fact.step(), original, side);
                    }
                }
            }
            if (side == 0 ? !type.generatesNullsOnLeft() : type.projectsRight() && !type.generatesNullsOnRight()) {
                int offset = side * node.input().width();
                held.forEach(fact -> facts.add(fact.on(node.column(offset + fact.column()))));
            }
        }
        return node.withInputs(inputs);
    }

    private List<Known> fromOtherSide(Node join, int side) {
        Equalities keys = Equalities.of(join);
        List<Known> implied = new ArrayList<>();
        for (int key = 0; key < keys.left().size(); key++) {
            RexNode own = (side == 0 ? keys.left() : keys.right()).get(key);
            RexNode partner = (side == 0 ? keys.right() : keys.left()).get(key);
            if (own instanceof RexInputRef && partner instanceof RexInputRef other && compareAlike(own, other)) {
                knownOf(join.inputs().get(1 - side)).stream()
                        .filter(fact ->
                                fact.column() == other.getIndex() && Literals.areInRange(fact.test(), Types.of(own)))
                        .forEach(fact -> implied.add(fact.on(own)));
            }
        }
        return implied;
    }

    /** Whether a comparison that was typed for one column means the same for the other. */
    private static boolean compareAlike(RexNode one, RexNode other) {
        return Types.of(one).equals(Types.of(other))
                || (Types.kind(one).isInteger() && Types.kind(other).isInteger())
                || (Types.kind(one) == Kind.TEXT && Types.kind(other) == Kind.TEXT);
    }

    private void note(Step filter, Node join, int side) {
        // A lookup's semi join only looks for keys that match twice.
        if (join.step().operation() instanceof Lookup
                && !((Join) join.rel()).getJoinType().projectsRight()) {
            return;
        }
        notes.add(new Note(
                filter.id(),
                "implies a filter on the " + (side == 0 ? "stream" : "other input") + " of \""
                        + join.step().id() + "\""));
    }

    private boolean runsOver(Node node, RexNode condition) {
        return !sourcesOf(node).isEmpty()
                && Conditions.refusing(sourcesOf(node), condition).isEmpty();
    }

    private List<Known> knownOf(Node node) {
        return requireNonNull(known.get(node));
    }

    private Set<Site> sourcesOf(Node node) {
        return requireNonNull(sources.get(node));
    }
}
