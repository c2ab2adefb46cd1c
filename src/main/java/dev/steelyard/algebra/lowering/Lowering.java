package dev.steelyard.algebra.lowering;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Constants;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.flow.Flow;
import dev.steelyard.flow.Lookup;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Text;
import dev.steelyard.flow.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Lowers a flow step by step. A step with a mistake gives no node, and the steps after it are checked as far as they can be. */
public final class Lowering {
    private final Flow flow;
    private final Constants constants;
    private final Sites sites;
    private final Diagnostics diagnostics;
    private final Map<String, Step> steps = new HashMap<>();
    private final Map<String, Optional<Node>> lowered = new HashMap<>();
    private final List<Effect> effects = new ArrayList<>();
    private boolean writing = true;

    public Lowering(Flow flow, Constants constants, Sites sites, Diagnostics diagnostics) {
        this.flow = flow;
        this.constants = constants;
        this.sites = sites;
        this.diagnostics = diagnostics;
        flow.steps().forEach(step -> steps.put(step.id(), step));
    }

    /** The whole flow. One that writes nothing ends in the rows of its last step, so that it can be explained. */
    public Graph whole() {
        flow.steps().forEach(this::lower);
        diagnostics.throwIfAny();
        if (effects.stream().noneMatch(Load.class::isInstance)) {
            return upTo(flow.steps().get(flow.steps().size() - 1), 0);
        }
        // An assertion goes before the first write that may depend on it, and writes keep the file's order.
        Comparator<Effect> order = Comparator.comparingInt(
                effect -> effect instanceof Load ? flow.steps().indexOf(effect.step()) : -1);
        return new Graph(effects.stream().sorted(order).toList());
    }

    /** The rows of one step, all of them if the limit is 0. Only the steps that it reads are checked. */
    public Graph upTo(Step step, long limit) {
        writing = false;
        Optional<Node> rows = lower(step);
        diagnostics.throwIfAny();
        effects.add(new Effect.Output(step, Previews.of(rows.orElseThrow(), limit)));
        return new Graph(effects);
    }

    private Optional<Node> lower(Step step) {
        Optional<Node> known = lowered.get(step.id());
        if (known != null) {
            return known;
        }
        List<Optional<Node>> inputs = step.inputs().stream()
                .map(input -> lower(requireNonNull(steps.get(input.step()))))
                .toList();
        Context context = new Context(step, constants, sites, effects, diagnostics);
        Optional<Node> node;
        if (step.operation() instanceof Write write) {
            node = inputs.stream().findFirst().flatMap(Function.identity());
            if (writing) {
                Optional<Node> stream = node;
                context.part(step.span(), () -> Writes.write(context, stream, write));
            }
        } else if (inputs.stream().allMatch(Optional::isPresent) && !(step.operation() instanceof Operation.Broken)) {
            node = diagnostics.attempt(() -> context.at(
                    step.span(),
                    () -> operation(
                            context, inputs.stream().map(Optional::orElseThrow).toList())));
        } else {
            expressions(step.operation()).forEach(text -> context.expressionOrBroken(text, Scope.UNKNOWN));
            node = Optional.empty();
        }
        lowered.put(step.id(), node);
        return node;
    }

    private Node operation(Context context, List<Node> inputs) {
        Operation operation = context.step().operation();
        if (operation instanceof Operation.Read read) {
            Node rows = Reads.read(context, read);
            // A scan cannot leave its site, so a read that stops pushdown needs a node that can.
            return flow.optimize().stopsAt(context.step())
                    ? Nodes.pick(context.step(), rows, rows.all().asList())
                    : rows;
        }
        if (operation instanceof Operation.Values values) {
            return Reads.values(context, values);
        }
        Node input = inputs.stream().findFirst().orElseThrow(InvalidFlowException::alreadyReported);
        if (operation instanceof Operation.Filter filter) {
            return RowSteps.filter(context, input, filter);
        }
        if (operation instanceof Operation.Derive derive) {
            return RowSteps.derive(context, input, derive);
        }
        if (operation instanceof Operation.Select select) {
            return RowSteps.select(context, input, select);
        }
        if (operation instanceof Operation.Drop drop) {
            return RowSteps.drop(context, input, drop);
        }
        if (operation instanceof Operation.Join join) {
            return Joins.join(context, input, inputs.get(1), join);
        }
        if (operation instanceof Lookup lookup) {
            return Lookups.lookup(context, input, inputs.get(1), lookup);
        }
        if (operation instanceof Operation.Aggregate aggregate) {
            return Aggregates.aggregate(context, input, aggregate);
        }
        if (operation instanceof Operation.Distinct distinct) {
            return Orders.distinct(context, input, distinct);
        }
        if (operation instanceof Operation.Sort sort) {
            return Orders.sort(context, input, sort);
        }
        return RowSteps.union(context, inputs);
    }

    private static List<Text> expressions(Operation operation) {
        if (operation instanceof Operation.Derive derive) {
            return derive.assignments().stream().map(Operation.Assignment::text).toList();
        }
        return operation instanceof Operation.Filter filter ? List.of(filter.condition()) : List.of();
    }
}
