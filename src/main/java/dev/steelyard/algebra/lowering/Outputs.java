package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import java.util.Map;
import java.util.Optional;

/** The rows that a step gives, and its outputs that have names. */
record Outputs(Node rows, Map<String, Node> named) {
    static final String REJECTS = "rejects";

    Outputs(Node rows, Optional<Node> rejects) {
        this(rows, rejects.map(node -> Map.of(REJECTS, node)).orElse(Map.of()));
    }

    Optional<Node> rejects() {
        return Optional.ofNullable(named.get(REJECTS));
    }

    static Outputs of(Node rows) {
        return new Outputs(rows, Optional.empty());
    }
}
