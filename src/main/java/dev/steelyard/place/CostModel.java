package dev.steelyard.place;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Expand;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Hold;
import dev.steelyard.algebra.Liveness;
import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.TableChange;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.SentKeys;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Cost;
import dev.steelyard.flow.Write;
import dev.steelyard.site.Site;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.ImmutableBitSet;

/** What work, transfers and loads take, in nanoseconds. It only chooses among placements that are already correct. */
final class CostModel {
    /** The two ends of a transfer work at the same time, but share this process, and often a machine. */
    private static final double OVERLAP = 0.5;

    /** Making, analysing and dropping a staging table. */
    private static final int STAGING_STATEMENTS = 4;

    /** The sort constant is measured on about 2^20 rows. */
    private static final double SORT_DEPTH = 20;

    private final Graph graph;
    private final Liveness liveness;
    private final Estimates estimates;
    private final Roles roles;
    private final Rates rates;
    private final Map<Site, Map<Node, Double>> work = new HashMap<>();

    CostModel(Graph graph, Liveness liveness, Estimates estimates, Roles roles, Rates rates) {
        this.graph = graph;
        this.liveness = liveness;
        this.estimates = estimates;
        this.roles = roles;
        this.rates = rates;
    }

    /** It is negative where an index spares a scan that has been counted below. */
    double work(Node node, Site site) {
        return work.computeIfAbsent(site, none -> new HashMap<>())
                .computeIfAbsent(node, unknown -> estimate(node, site));
    }

    /** Why the work would be unusually slow at the site, if it would. */
    Optional<String> drawback(Node node, Site site) {
        return node.rel() instanceof Join && !Equalities.of(node).isEmpty() && triesEveryPair(node, site)
                ? Optional.of(
                        site.name() + " would try every pair of rows, having no hash join and no index on the keys")
                : Optional.empty();
    }

    /** Moving columns of a node's rows into a staging table at another site, and reading them there. */
    double transfer(Node node, ImmutableBitSet columns, Site from, Site to) {
        return together(export(node, columns, from), intake(node, columns, to))
                + reread(node, to)
                + STAGING_STATEMENTS * rates.of(to, Cost.STATEMENT_NS);
    }

    /** What an effect takes if its rows are computed at that site. */
    double effect(Effect effect, Site from) {
        Node rows = effect.input();
        if (effect instanceof Effect.Keys keys) {
            return export(rows, rows.all(), from)
                    + Math.min(rows(rows), Effect.Keys.MOST) * rates.of(keys.to(), Cost.SEND_NS_PER_KEY)
                    // Past the most that are sent, the filter would let every row through after all.
                    + (rows(rows) > Effect.Keys.MOST ? Float.MAX_VALUE : 0);
        }
        if (effect instanceof TableChange change) {
            return load(change, from);
        }
        Site to = effect.destination().orElse(from);
        return effect instanceof Effect.Output || !to.equals(from) ? export(rows, rows.all(), from) : 0;
    }

    /** Storing a shared node's rows, and reading them so many times. */
    double store(Node node, Site site, int reads) {
        return values(node, liveness.of(node)) * rates.of(site, Cost.STORE_NS_PER_VALUE)
                + reads * reread(node, site)
                + STAGING_STATEMENTS * rates.of(site, Cost.STATEMENT_NS);
    }

    double reread(Node node, Site site) {
        return rows(node) * rates.of(site, Cost.WORK_NS_PER_ROW);
    }

    /** Paid once by a plan that runs any work at the site. */
    double start(Site site) {
        return rates.of(site, Cost.START_NS);
    }

    /** Rows that only add to a table go straight into it. Those that are matched or judged are stored and joined first. */
    private double load(TableChange change, Site from) {
        Node rows = change.input();
        Site to = change.site();
        double inserting = values(rows, rows.all()) * rates.of(to, Cost.LOAD_NS_PER_VALUE);
        boolean isStraight = change instanceof Load load
                && !load.rejection().isTolerated()
                && EnumSet.of(Write.Mode.APPEND, Write.Mode.REPLACE)
                        .contains(load.write().mode());
        if (isStraight) {
            double storing = values(rows, rows.all()) * rates.of(to, Cost.STORE_NS_PER_VALUE);
            return from.equals(to)
                    ? inserting
                    : together(
                            export(rows, rows.all(), from),
                            intake(rows, rows.all(), to) + Math.max(0, inserting - storing));
        }
        double matching = (rows(rows) + Math.max(0, change.table().rows())) * rates.of(to, Cost.JOIN_NS_PER_ROW)
                + store(rows, to, 1);
        return inserting + matching + (from.equals(to) ? 0 : transfer(rows, rows.all(), from, to));
    }

    private double estimate(Node node, Site site) {
        RelNode rel = node.rel();
        if (node.inputs().isEmpty()) {
            return reread(node, site);
        }
        CallCosts calls = new CallCosts(site, rates);
        double input = rows(node.input());
        if (rel instanceof Filter filter) {
            double testing = input * calls.of(filter.getCondition());
            return Facts.isIndexed(node.input(), sought(filter.getCondition()), site)
                    ? Math.min(testing, probing(rows(node), node.input(), site))
                    : testing;
        }
        if (rel instanceof Project project) {
            List<RexNode> live = liveness.of(node).asList().stream()
                    .map(project.getProjects()::get)
                    .toList();
            List<RexOver> windows = live.stream()
                    .filter(RexOver.class::isInstance)
                    .map(RexOver.class::cast)
                    .toList();
            long orders = windows.stream()
                    .map(over -> List.of(over.getWindow().partitionKeys, over.getWindow().orderKeys))
                    .distinct()
                    .count();
            return input * live.stream().mapToDouble(calls::of).sum()
                    + orders * sorting(input, input, site)
                    + windows.size() * input * rates.of(site, Cost.WINDOW_NS_PER_ROW);
        }
        if (rel instanceof Aggregate aggregate) {
            double each = aggregate.getGroupCount() == 0
                    ? 0
                    : rates.of(site, Cost.GROUP_NS_PER_ROW) * (1 + aggregate.getGroupCount()) / 2;
            for (AggregateCall call :
                    Liveness.wantedCalls(aggregate, liveness.of(node)).values()) {
                String primitive = call.getAggregation().getName();
                each += primitive.matches("count|sum|min|max")
                        ? rates.of(site, Cost.CALL_NS) * 2
                        : sorting(input, input, site) / input;
            }
            return input * each + rows(node) * rates.of(site, Cost.GROUP_NS_PER_GROUP);
        }
        if (rel instanceof Join) {
            return join(node, site, calls);
        }
        if (rel instanceof Sort) {
            return sorting(input, rows(node), site);
        }
        if (rel instanceof Expand expand) {
            return rows(node)
                    * (rates.of(site, Cost.WORK_NS_PER_ROW)
                            + calls.of(expand.generator())
                            + calls.of(expand.element()));
        }
        return rel instanceof Hold ? store(node, site, 1) : 0;
    }

    private double join(Node node, Site site, CallCosts calls) {
        Node left = node.input();
        Node right = node.inputs().get(1);
        Equalities keys = Equalities.of(node);
        double rest = calls.of(Rex.and(keys.rest()));
        if (triesEveryPair(node, site)) {
            return rows(left) * rows(right) * (rates.of(site, Cost.LOOP_NS_PER_PAIR) + rest);
        }
        double smaller = Math.min(rows(left), rows(right));
        double matching = (rows(left) + rows(right) + rows(node)) / 2 * rates.of(site, Cost.JOIN_NS_PER_ROW)
                + smaller * rates.of(site, Cost.GROUP_NS_PER_GROUP);
        JoinRelType type = ((Join) node.rel()).getJoinType();
        if (!type.generatesNullsOnLeft() && Facts.isIndexed(right, keys.columns(1), site)) {
            matching = Math.min(matching, probing(Math.max(rows(left), rows(node)), right, site));
        }
        if (type == JoinRelType.INNER && Facts.isIndexed(left, keys.columns(0), site)) {
            matching = Math.min(matching, probing(Math.max(rows(right), rows(node)), left, site));
        }
        return matching + rows(node) * rest;
    }

    /** Finding so many rows through an index, in place of scanning its table. */
    private double probing(double probes, Node indexed, Site site) {
        double spared = 0;
        for (Node at = indexed; !graph.isShared(at); at = at.input()) {
            spared += work(at, site);
            if (at.inputs().isEmpty()) {
                break;
            }
        }
        return probes * rates.of(site, Cost.PROBE_NS_PER_ROW) - spared;
    }

    /** The columns by which an index could answer a condition. */
    private static ImmutableBitSet sought(RexNode condition) {
        if (!(condition instanceof RexCall call)) {
            return ImmutableBitSet.of();
        }
        boolean isKeyed = Primitives.name(call.getOperator()).matches("equals|in|less|at_most|greater|at_least")
                && call.getOperands().stream()
                                .filter(operand -> !Rex.isConstant(operand))
                                .count()
                        == 1
                && call.getOperands().stream().anyMatch(RexInputRef.class::isInstance);
        return isKeyed || SentKeys.isIn(condition) ? RelOptUtil.InputFinder.bits(condition) : ImmutableBitSet.of();
    }

    /** Keeping only the first few needs less work for each row. */
    private double sorting(double rows, double kept, Site site) {
        return rows * rates.of(site, Cost.SORT_NS_PER_ROW) * Math.log(kept + 1) / Math.log(2) / SORT_DEPTH;
    }

    private double export(Node node, ImmutableBitSet columns, Site from) {
        return values(node, columns) * rates.of(from, Cost.EXPORT_NS_PER_VALUE)
                + estimates.of(node).bytes(columns) * rates.of(from, Cost.EXPORT_NS_PER_BYTE)
                + rates.of(from, Cost.STATEMENT_NS);
    }

    private double intake(Node node, ImmutableBitSet columns, Site to) {
        return values(node, columns) * rates.of(to, Cost.STAGE_NS_PER_VALUE)
                + estimates.of(node).bytes(columns) * rates.of(to, Cost.STAGE_NS_PER_BYTE);
    }

    private static double together(double one, double other) {
        return Math.max(one, other) + OVERLAP * Math.min(one, other);
    }

    /** A row costs about as much as two of its values. */
    private double values(Node node, ImmutableBitSet columns) {
        return rows(node) * (columns.cardinality() + Cost.VALUES_PER_ROW);
    }

    private double rows(Node node) {
        return estimates.of(node).rows();
    }

    /** A site that takes staging tables can index one for the join. */
    private boolean triesEveryPair(Node join, Site site) {
        return Equalities.of(join).isEmpty()
                || !(site.dialect().can(Capability.HASH_JOIN) || roles.stages(site) || Facts.joinsByIndex(join, site));
    }
}
