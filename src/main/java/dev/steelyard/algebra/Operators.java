package dev.steelyard.algebra;

import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.Kind;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Refuses what needs no function entry, for a dialect that does not vouch for it: a cross join, say, or a constant. */
record Operators(Dialect dialect) {
    Optional<String> refusal(Node node, ImmutableBitSet wanted) {
        return needs(node.rel(), wanted)
                .filter(capability -> !dialect.can(capability))
                .findFirst()
                .map(capability -> "the dialect for " + dialect.title() + " does not grant " + capability.key());
    }

    private static Stream<Capability> needs(RelNode rel, ImmutableBitSet wanted) {
        if (rel instanceof Project project) {
            return constants(wanted.asList().stream().map(project.getProjects()::get));
        }
        if (rel instanceof Filter filter) {
            return constants(Stream.of(filter.getCondition()));
        }
        if (rel instanceof Join join) {
            return Stream.concat(Stream.of(Capability.JOIN), constants(Stream.of(join.getCondition())));
        }
        if (rel instanceof Aggregate aggregate) {
            boolean isPlain = aggregate.getGroupCount() == 0
                    && !Liveness.wantedCalls(aggregate, wanted).isEmpty();
            return isPlain ? Stream.empty() : Stream.of(Capability.GROUP);
        }
        if (rel instanceof Union) {
            return Stream.of(Capability.UNION);
        }
        if (rel instanceof Values values) {
            return Stream.concat(
                    Stream.of(Capability.VALUES),
                    constants(values.getTuples().stream().flatMap(List::stream)));
        }
        return rel instanceof Sort ? Stream.of(Capability.SORT) : Stream.empty();
    }

    private static Stream<Capability> constants(Stream<? extends RexNode> expressions) {
        return expressions.filter(Operators::hasOtherConstant).map(any -> Capability.ANY_CONSTANT);
    }

    private static boolean hasOtherConstant(RexNode expression) {
        if (expression instanceof RexLiteral literal) {
            return !Types.kind(literal).isInteger() && Types.kind(literal) != Kind.TEXT;
        }
        return expression instanceof RexCall call && call.getOperands().stream().anyMatch(Operators::hasOtherConstant);
    }
}
