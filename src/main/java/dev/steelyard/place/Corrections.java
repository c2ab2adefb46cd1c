package dev.steelyard.place;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import java.util.function.ToDoubleFunction;

/** Has the last word on each node's estimated rows. */
@FunctionalInterface
public interface Corrections {
    Corrections NONE = (graph, node, modelled, rowsOf) -> modelled;

    /**
     * The rows to plan with.
     *
     * @param modelled what the statistics make of the node's corrected inputs, or what a rewrite expects
     * @param rowsOf gives the corrected rows of the node's inputs
     */
    double rows(Graph graph, Node node, double modelled, ToDoubleFunction<Node> rowsOf);
}
