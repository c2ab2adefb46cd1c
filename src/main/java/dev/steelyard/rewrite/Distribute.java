package dev.steelyard.rewrite;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.SentKeys;
import dev.steelyard.algebra.expression.UserCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Does the work after a union of several sites in each of its branches, where each source can do its share: filters and derives,
 * and a first round of an aggregate or a limit that follows them. It does not split a step twice.
 *
 * <p>A window is not done in each branch, which would number each from 1.
 */
record Distribute(Survey survey) {
    Stream<Alternative> at(Node union) {
        if (!(union.rel() instanceof Union) || survey.sourcesOf(union).size() < 2) {
            return Stream.empty();
        }
        List<Node> chain = new ArrayList<>();
        Optional<Node> next = soleReader(union);
        while (next.filter(Hop::isByRow).isPresent() && chain.size() < Hop.LONGEST_PATH) {
            chain.add(next.get());
            next = soleReader(next.get());
        }
        List<Alternative> found = new ArrayList<>();
        next.filter(top -> isReducing(top)
                        && union.inputs().stream()
                                .noneMatch(branch ->
                                        branch.step().id().equals(top.step().id()) && isReducing(branch)))
                .ifPresent(top -> found.add(reducing(union, chain, top)));
        int length = chain.size();
        while (length > 0 && !Work.isIn(chain.get(length - 1))) {
            length--;
        }
        if (length > 0) {
            List<Node> work = chain.subList(0, length);
            Node top = work.get(work.size() - 1);
            found.add(new Alternative(
                    top.step().id(),
                    "runs in each branch of " + Survey.quoted(union),
                    false,
                    () -> survey.replacing(
                            top,
                            Nodes.union(union.step(), branches(union, work)).expecting(survey.rows(top)))));
        }
        return found.stream();
    }

    private Optional<Node> soleReader(Node node) {
        return survey.graph().readers(node).stream()
                .filter(reader -> survey.mayPass(node)
                        && survey.isFree(reader)
                        && SentKeys.batchOf(reader.rel()).isEmpty()
                        && UserCall.methods(reader.rel()).isEmpty())
                .findFirst();
    }

    private static boolean isReducing(Node node) {
        return (node.rel() instanceof Aggregate aggregate && Partials.canSplit(aggregate) && node.width() > 0)
                || (node.rel() instanceof Sort sort && sort.fetch != null);
    }

    private Alternative reducing(Node union, List<Node> chain, Node top) {
        return new Alternative(top.step().id(), "starts in each branch of " + Survey.quoted(union), false, () -> {
            List<Node> branches = branches(union, chain);
            if (top.rel() instanceof Aggregate aggregate) {
                Partials partials = new Partials(top);
                List<Node> parts = IntStream.range(0, branches.size())
                        .mapToObj(side -> partials.partial(
                                        branches.get(side), aggregate.getGroupSet(), partials.arguments())
                                .expecting(Math.min(
                                        survey.rows(top),
                                        survey.rows(union.inputs().get(side)))))
                        .toList();
                return survey.replacing(
                        top,
                        partials.total(
                                Nodes.union(union.step(), parts),
                                ImmutableBitSet.range(aggregate.getGroupCount()),
                                survey.rows(top)));
            }
            Node firsts = Nodes.union(
                    union.step(),
                    branches.stream()
                            .map(branch -> top.withInputs(List.of(branch)))
                            .toList());
            return survey.replacing(top, top.withInputs(List.of(firsts)));
        });
    }

    private static List<Node> branches(Node union, List<Node> chain) {
        List<Node> branches = new ArrayList<>(union.inputs());
        chain.forEach(node -> branches.replaceAll(new Hop(node, 0)::over));
        return branches;
    }
}
