package dev.steelyard.rewrite;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Node;
import dev.steelyard.flow.Optimize;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** What the alternatives need to know about one graph. */
record Survey(Graph graph, Leeway leeway, Alternative.Sizes sizes, Map<Node, Set<Site>> sources, Liveness liveness) {
    /** Estimates are too rough for a smaller change in the number of rows to be worth a trial. */
    private static final double NOTABLE_SHARE = 0.9;

    static Survey of(Graph graph, Optimize optimize, Alternative.Sizes sizes) {
        return new Survey(graph, new Leeway(optimize), sizes, graph.sources(), new Liveness(graph));
    }

    Set<Site> sourcesOf(Node node) {
        return requireNonNull(sources.get(node));
    }

    double rows(Node node) {
        return sizes.rows(node);
    }

    boolean hasFewerRows(Node node, Node than) {
        return rows(node) < NOTABLE_SHARE * rows(than);
    }

    boolean isFree(Node node) {
        return leeway.isFree(node.step());
    }

    boolean mayPass(Node node) {
        return leeway.mayPass(graph, node);
    }

    /** Whether all the node's rows come from one database, which can compute the expression. */
    boolean runsAtSource(Node node, RexNode expression) {
        Set<Site> from = sourcesOf(node);
        return from.size() == 1
                && from.stream().noneMatch(site -> site.name().equals(Site.ENGINE))
                && Conditions.refusing(from, expression).isEmpty();
    }

    /** The columns of a projection that it computes and something uses. */
    List<Integer> computed(Node projection) {
        List<RexNode> values = ((Project) projection.rel()).getProjects();
        return liveness.of(projection).asList().stream()
                .filter(column -> !(values.get(column) instanceof RexInputRef))
                .toList();
    }

    /** Whether a projection's column is made from one that came into its step, and that the rows need not carry after it. */
    boolean usesUpAColumn(Node projection, int column) {
        ImmutableBitSet passed = liveness.of(projection).except(ImmutableBitSet.of(computed(projection)));
        ImmutableBitSet usedUp =
                Liveness.needs(projection, ImmutableBitSet.of(column), 0).except(Liveness.needs(projection, passed, 0));
        return !usedUp.except(
                        ImmutableBitSet.of(continuesItsStep(projection) ? computed(projection.input()) : List.of()))
                .isEmpty();
    }

    /** Whether the node reads a projection of its own step. */
    static boolean continuesItsStep(Node node) {
        return node.input().rel() instanceof Project
                && node.input().step().id().equals(node.step().id());
    }

    /** Gives a node the estimate of the one that it stands for, so that no rewrite wins by changing only an estimate. */
    UnaryOperator<Node> like(Node original) {
        return node -> node.expecting(rows(original));
    }

    Graph replacing(Node original, Node replacement) {
        return graph.rewrite((before, node) -> before.equals(original) ? replacement.standingFor(original) : node);
    }

    static String quoted(Node node) {
        return "\"" + node.step().id() + "\"";
    }
}
