package dev.steelyard.algebra;

import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.SentKeys;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.DataType;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.ImmutableBitSet;

/** Whether a dialect has an exact spelling for everything that a node does. Whatever it has no entry for is refused. */
public final class Legality {
    private final Dialect dialect;

    public Legality(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Why the node cannot give these columns in this dialect, if it cannot. */
    public Optional<String> refusal(Node node, ImmutableBitSet wanted) {
        return new Operators(dialect)
                .refusal(node, wanted)
                .or(() -> refusals(node, wanted).findFirst());
    }

    /** Why each of the node's calls is refused. Empty if the dialect lacks the operator itself. */
    public List<String> refusedCalls(Node node, ImmutableBitSet wanted) {
        return new Operators(dialect).refusal(node, wanted).isPresent()
                ? List.of()
                : refusals(node, wanted).toList();
    }

    public Optional<String> refusal(RexNode expression) {
        return refusals(expression).findFirst();
    }

    /** Whether the node is a full join that this dialect has to spell as a left join and an anti join. */
    public boolean readsInputsTwice(Node node) {
        return node.rel() instanceof Join join
                && join.getJoinType() == JoinRelType.FULL
                && !dialect.can(Capability.ANY_FULL_JOIN)
                && (!dialect.can(Capability.FULL_JOIN) || !hasLastingEquality(node));
    }

    /** PostgreSQL simplifies {@code coalesce(true, a) = b} to {@code b}, and then has no key for a full join. */
    private static boolean hasLastingEquality(Node join) {
        Equalities keys = Equalities.of(join);
        return IntStream.range(0, keys.left().size())
                .anyMatch(key -> keepsItsColumns(keys.left().get(key))
                        && keepsItsColumns(keys.right().get(key)));
    }

    private static boolean keepsItsColumns(RexNode key) {
        return key instanceof RexCall call
                ? !Primitives.isSyntax(call)
                        && !call.isA(SqlKind.COALESCE)
                        && call.getOperands().stream().allMatch(Legality::keepsItsColumns)
                : !RexLiteral.isNullLiteral(key);
    }

    private Stream<String> refusals(Node node, ImmutableBitSet wanted) {
        RelNode rel = node.rel();
        if (rel instanceof Project project) {
            return wanted.asList().stream().map(project.getProjects()::get).flatMap(this::refusals);
        }
        if (rel instanceof Filter filter) {
            return refusals(filter.getCondition());
        }
        if (rel instanceof Expand expand) {
            return Stream.concat(refusals(expand.generator()), refusals(expand.element()));
        }
        if (rel instanceof Join join) {
            return refusals(join.getCondition());
        }
        if (rel instanceof Sort sort) {
            return keys(
                    Primitives.ORDER_KEY,
                    sort.getCollation().getKeys().stream().map(node::type).toList());
        }
        if (rel instanceof Aggregate aggregate) {
            Node input = node.input();
            return Stream.concat(
                    keys(
                            Primitives.EQUALITY_KEY,
                            aggregate.getGroupSet().asList().stream()
                                    .map(input::type)
                                    .toList()),
                    Liveness.wantedCalls(aggregate, wanted).values().stream()
                            .flatMap(call -> primitive(
                                    call.getAggregation(),
                                    call.getArgList().stream().map(input::type).toList(),
                                    Types.of(call.getType()))));
        }
        return Stream.empty();
    }

    private Stream<String> refusals(RexNode expression) {
        if (!(expression instanceof RexCall call)) {
            return Stream.empty();
        }
        Stream<String> own = Primitives.isSyntax(call)
                ? Stream.empty()
                : primitive(call.getOperator(), Types.of(call.getOperands()), Types.of(call));
        if (call instanceof RexOver over) {
            RexWindow window = over.getWindow();
            List<RexNode> order = window.orderKeys.stream().map(key -> key.left).toList();
            own = Stream.of(
                            own,
                            keys(Primitives.EQUALITY_KEY, Types.of(window.partitionKeys)),
                            keys(
                                    Speller.isMeasured(window) ? Speller.RANGE_KEY : Primitives.ORDER_KEY,
                                    Types.of(order)),
                            Stream.concat(window.partitionKeys.stream(), order.stream())
                                    .flatMap(this::refusals))
                    .flatMap(Function.identity());
        }
        return Stream.concat(own, call.getOperands().stream().flatMap(this::refusals));
    }

    private Stream<String> primitive(SqlOperator operator, List<DataType> arguments, DataType result) {
        if (operator instanceof SentKeys) {
            return Stream.empty();
        }
        if (operator instanceof UserCall user) {
            return dialect.can(Capability.JAVA_FUNCTIONS) ? Stream.empty() : Stream.of(user.whyOnlyInTheEngine());
        }
        String name = Primitives.name(operator);
        return Stream.concat(
                dialect.refusal(name, arguments, result).stream(),
                Primitives.keyOf(name).stream().flatMap(key -> keys(key, arguments)));
    }

    private Stream<String> keys(String key, List<DataType> types) {
        return types.stream().flatMap(type -> dialect.refusal(key, List.of(type), type).stream());
    }
}
