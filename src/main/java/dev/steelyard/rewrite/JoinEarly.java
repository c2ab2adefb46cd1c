package dev.steelyard.rewrite;

import com.google.common.collect.Lists;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves a join or lookup ahead of earlier ones: to where its stream is still at its other input's site, or as far as it can go
 * if it removes rows or they multiply them. Each alternative moves a join down, and only those that save time are taken.
 *
 * <p>A condition that can fail stays, since it would see the rows that the earlier joins remove. Only a left join may enter the
 * side that another pads with NULLs: there an inner join would keep the orders whose customer has no country.
 */
record JoinEarly(Survey survey) {
    Stream<Alternative> at(Node top) {
        if (!(top.rel() instanceof Join join)
                || join.getJoinType().generatesNullsOnLeft()
                || !survey.isFree(top)
                || survey.sourcesOf(top).size() < 2
                || Fallibility.canFail(join.getCondition())) {
            return Stream.empty();
        }
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(join.getCondition())
                .intersect(top.input().all());
        boolean keepsPadding =
                join.getJoinType() == JoinRelType.LEFT && Conditions.rejectsNulls(join.getCondition(), used);
        Set<Site> home = survey.sourcesOf(top.inputs().get(1));
        boolean savesRows = survey.hasFewerRows(top, top.input());

        Optional<Alternative> atHome = Optional.empty();
        Optional<Alternative> earliest = Optional.empty();
        List<Hop> path = new ArrayList<>();
        List<Integer> columns = used.asList();
        Node node = top.input();
        while (path.size() < Hop.LONGEST_PATH && survey.mayPass(node)) {
            Hop hop = Hop.giving(node, columns).orElse(null);
            // A Java function would be called for each copy of a row, and might give each another value.
            if (hop == null
                    || (hop.pads() && !keepsPadding)
                    || (!UserCall.methods(node.rel()).isEmpty() && new Hop(top, 0).repeats())) {
                break;
            }
            path.add(hop);
            columns = hop.below(columns);
            if (node.rel() instanceof Join) {
                savesRows |= survey.hasFewerRows(hop.input(), node) && hop.side() == 0;
                if (survey.sourcesOf(hop.input()).equals(home)
                        && !survey.sourcesOf(node).equals(home)) {
                    atHome = Optional.of(alternative(top, List.copyOf(path), used, columns));
                } else if (savesRows && !survey.sourcesOf(node).equals(home)) {
                    earliest = Optional.of(alternative(top, List.copyOf(path), used, columns));
                }
            }
            node = hop.input();
        }
        return Stream.concat(atHome.stream(), earliest.stream());
    }

    private Alternative alternative(Node top, List<Hop> path, ImmutableBitSet used, List<Integer> columns) {
        Hop last = path.get(path.size() - 1);
        return new Alternative(top.step().id(), "joins before " + Survey.quoted(last.node()), false, () -> {
            Join join = (Join) top.rel();
            Node stream = last.input();
            int width = top.input().width();
            RexNode condition = Rex.renumber(
                    join.getCondition(),
                    column -> column < width ? columns.get(used.indexOf(column)) : column - width + stream.width());
            double factor = survey.rows(top) / survey.rows(top.input());
            Node rows = Nodes.join(top.step(), stream, top.inputs().get(1), condition, join.getJoinType())
                    .expecting(survey.rows(stream) * factor);
            for (Hop hop : Lists.reverse(path)) {
                rows = hop.carry(rows, node -> node.expecting(survey.rows(hop.node()) * factor));
            }
            return survey.replacing(top, Nodes.project(rows.step(), rows, rows.columns(), top.names()));
        });
    }
}
