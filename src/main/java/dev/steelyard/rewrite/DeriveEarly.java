package dev.steelyard.rewrite;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.flow.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Computes a derive's columns at their source, ahead of a join across sites, so that the result moves in place of what it is
 * made from. What it leaves behind only picks columns, so it ends.
 *
 * <p>An expression that can fail would see the rows that the join removes. On a side that the join pads with NULLs,
 * {@code coalesce(tier, 'none')} would come out as NULL.
 */
record DeriveEarly(Survey survey) {
    Stream<Alternative> at(Node top) {
        if (!(top.rel() instanceof Project project)
                || !(top.step().operation() instanceof Operation.Derive)
                || !survey.isFree(top)
                || survey.sourcesOf(top).size() < 2) {
            return Stream.empty();
        }
        Map<List<Hop>, Map<Integer, RexNode>> byPath = new LinkedHashMap<>();
        for (int column : survey.computed(top)) {
            RexNode value = project.getProjects().get(column);
            if (!Fallibility.isSafeForAnyRow(value)
                    || RexOver.containsOver(value)
                    || !survey.usesUpAColumn(top, column)) {
                continue;
            }
            ImmutableBitSet used = RelOptUtil.InputFinder.bits(value);
            List<Hop> path = pathToSource(top.input(), used.asList());
            if (!path.isEmpty() && survey.runsAtSource(path.get(path.size() - 1).input(), value)) {
                List<Integer> columns = used.asList();
                for (Hop hop : path) {
                    columns = hop.below(columns);
                }
                List<Integer> atSource = columns;
                byPath.computeIfAbsent(path, none -> new TreeMap<>())
                        .put(column, Rex.renumber(value, read -> atSource.get(used.indexOf(read))));
            }
        }
        return byPath.entrySet().stream().map(found -> alternative(top, found.getKey(), found.getValue()));
    }

    /** As far as the columns can be followed while the rows come from several sites. */
    private List<Hop> pathToSource(Node start, List<Integer> used) {
        List<Hop> path = new ArrayList<>();
        List<Integer> columns = used;
        Node node = start;
        while (path.size() < Hop.LONGEST_PATH && survey.sourcesOf(node).size() > 1 && survey.mayPass(node)) {
            Hop hop = Hop.giving(node, columns).orElse(null);
            if (hop == null || hop.pads()) {
                break;
            }
            path.add(hop);
            columns = hop.below(columns);
            node = hop.input();
        }
        return path;
    }

    private Alternative alternative(Node top, List<Hop> path, Map<Integer, RexNode> values) {
        Hop last = path.get(path.size() - 1);
        List<String> names = values.keySet().stream().map(top.names()::get).toList();
        String description = "computes " + String.join(", ", names) + " before " + Survey.quoted(last.node());
        return new Alternative(top.step().id(), description, false, () -> {
            Node source = last.input();
            Node rows = Nodes.project(
                    top.step(),
                    source,
                    Stream.concat(source.columns().stream(), values.values().stream())
                            .toList(),
                    Stream.concat(source.names().stream(), names.stream()).toList());
            for (Hop hop : Lists.reverse(path)) {
                rows = hop.carry(rows, survey.like(hop.node()));
            }
            List<RexNode> rest = new ArrayList<>(((Project) top.rel()).getProjects());
            int carried = top.input().width();
            for (int column : values.keySet()) {
                rest.set(column, rows.column(carried++));
            }
            return survey.replacing(top, Nodes.project(top.step(), rows, rest, top.names()));
        });
    }
}
