package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import java.util.Optional;

/** The rows that a step gives, and those that it sets aside, if it can. */
record Outputs(Node rows, Optional<Node> rejects) {
    static Outputs of(Node rows) {
        return new Outputs(rows, Optional.empty());
    }
}
