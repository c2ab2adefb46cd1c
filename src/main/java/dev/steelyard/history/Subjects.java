package dev.steelyard.history;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.RowCounts;
import dev.steelyard.algebra.expression.SentKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;

/**
 * Gives each node its subject. Sending keys and adding up early take rows out of a stretch of the graph, after which the rows
 * are as before. Within such a stretch a node is a subject of its own, and beyond it the same as without the rewrite.
 */
final class Subjects {
    /** The start of a stretch. */
    private record Narrowing(Node node, Fingerprint print) {
        boolean endsAt(Node other) {
            return other.expectedRows().isPresent()
                    && other.step().id().equals(node.step().id())
                    && (node.rel() instanceof Aggregate
                            ? other.rel() instanceof Aggregate
                            : other.rel() instanceof Join);
        }
    }

    /** The fingerprint is that of the rows as they would be without the narrowings. */
    private record Known(Subject subject, Fingerprint whole, List<Narrowing> narrowings) {
        List<Fingerprint> narrowedBy() {
            return narrowings.stream().map(Narrowing::print).toList();
        }
    }

    private final Fingerprints fingerprints;
    private final Recall recall;
    private final Map<Node, Known> nodes = new HashMap<>();
    private final Map<Fingerprint, Subject> subjects = new HashMap<>();

    Subjects(Fingerprints fingerprints, Recall recall) {
        this.fingerprints = fingerprints;
        this.recall = recall;
    }

    /** The rows to plan with. Each node comes after its inputs. */
    double rows(Graph graph, Node node, double modelled) {
        if (!nodes.containsKey(node)) {
            Known known = meet(graph, node, modelled);
            nodes.put(
                    node,
                    node.original()
                            .filter(nodes::containsKey)
                            .map(original -> replacing(node, known, original))
                            .orElse(known));
        }
        Subject subject = of(node);
        return subject.applied == null ? modelled : subject.believed;
    }

    Subject of(Node node) {
        return known(node).subject();
    }

    /** Whether the node's rows are a new subject, rather than as many as its input's. */
    boolean arisesAt(Node node) {
        return node.inputs().isEmpty() || !of(node).equals(of(node.input()));
    }

    private Known meet(Graph graph, Node node, double modelled) {
        List<Known> inputs = node.inputs().stream().map(this::known).toList();
        List<Fingerprint> given = inputs.stream().map(Known::whole).toList();
        Fingerprint operator = fingerprints.of(graph, node, given);
        if (RowCounts.keepsCount(node)) {
            return inputs.get(0);
        }
        List<Narrowing> open = inputs.stream()
                .flatMap(input -> input.narrowings().stream())
                .distinct()
                .toList();
        List<Narrowing> narrowings = new ArrayList<>(
                open.stream().filter(narrowing -> !narrowing.endsAt(node)).toList());
        boolean narrows = SentKeys.batchOf(node.rel()).isPresent()
                || (node.rel() instanceof Aggregate aggregate
                        && !aggregate.getAggCallList().isEmpty()
                        && node.expectedRows().isPresent()
                        && narrowings.size() == open.size());
        List<Known> keys = keys(graph, node);
        if (narrows) {
            narrowings.add(new Narrowing(node, keys.stream().map(Known::whole).reduce(operator, Fingerprint::and)));
        }
        Fingerprint whole = narrows ? given.get(0) : given.stream().reduce(operator, Fingerprint::and);
        Fingerprint key = narrowings.stream().map(Narrowing::print).reduce(whole, Fingerprint::and);
        Subject subject = subjects.get(key);
        if (subject == null) {
            subject = new Subject(
                    subjects.size(),
                    key,
                    narrows ? key.constants() : operator.constants(),
                    keys.isEmpty() ? Operator.of(node) : Operator.MATCH,
                    Stream.concat(inputs.stream(), keys.stream())
                            .map(Known::subject)
                            .toList(),
                    Fingerprints.comparesWithMark(node),
                    modelled);
            recall.correct(subject, narrows ? null : subjects.get(whole));
            subjects.put(key, subject);
        }
        return new Known(subject, whole, narrowings);
    }

    /** A node that a rewrite has put in another's place takes over its subject, unless a later rewrite has narrowed it. */
    private Known replacing(Node node, Known own, Node original) {
        Known replaced = known(original);
        fingerprints.alias(node, original);
        return new Known(
                own.narrowedBy().equals(replaced.narrowedBy()) ? replaced.subject() : own.subject(),
                replaced.whole(),
                own.narrowings());
    }

    /** The keys that a filter is sent, if it is. */
    private List<Known> keys(Graph graph, Node filter) {
        OptionalInt batch = SentKeys.batchOf(filter.rel());
        return batch.isEmpty()
                ? List.of()
                : graph.effects().stream()
                        .filter(effect -> effect instanceof Effect.Keys keys && keys.batch() == batch.getAsInt())
                        .flatMap(effect -> Stream.ofNullable(nodes.get(effect.input())))
                        .toList();
    }

    private Known known(Node node) {
        return requireNonNull(nodes.get(node));
    }
}
