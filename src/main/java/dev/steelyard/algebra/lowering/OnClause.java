package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Layers;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Comparisons;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Joins two parts of a FROM. A subquery in the ON is answered beside the part that it reads, before the two meet. */
final class OnClause {
    private record Answer(int side, RexNode value) {}

    /** What a part of the condition reads: columns of the two sides, and perhaps of a query around them. */
    private record Reach(ImmutableBitSet columns, boolean isCorrelated) {}

    private final Queries queries;
    private final List<FromClause> sides;
    private final FromClause both;
    private final JoinRelType type;
    private final List<Layers> rows;
    private final IdentityHashMap<SqlCall, Answer> answers = new IdentityHashMap<>();
    private final List<FromClause.Condition> deferred;

    OnClause(Queries queries, List<FromClause> sides, JoinRelType type) {
        this.queries = queries;
        this.sides = sides;
        this.both = sides.get(0).beside(sides.get(1));
        this.type = type;
        this.rows = sides.stream()
                .map(side -> new Layers(queries.step(), JoinOrder.join(queries.step(), side.tables(), List.of())))
                .toList();
        this.deferred = new ArrayList<>(both.deferred());
        if ((type.generatesNullsOnLeft() && !sides.get(0).deferred().isEmpty())
                || (type.generatesNullsOnRight() && !sides.get(1).deferred().isEmpty())) {
            throw tooEntangled();
        }
    }

    List<RexNode> conjuncts(SqlNode condition) {
        List<SqlNode> kept = new ArrayList<>();
        for (SqlNode conjunct : Calls.conjuncts(condition).toList()) {
            if (queries.at(conjunct, () -> answer(conjunct))) {
                kept.add(conjunct);
            } else {
                deferred.add(new FromClause.Condition(conjunct, both.columns()));
            }
        }
        Scope scope = scope();
        return queries
                .context()
                .each(
                        kept,
                        conjunct -> queries.at(
                                conjunct,
                                () -> Comparisons.condition(queries.translator().value(conjunct, scope))))
                .stream()
                .flatMap(conjunct -> JoinOrder.conjuncts(conjunct).stream())
                .toList();
    }

    /** The columns of the two sides, without those that answer the subqueries. */
    Node join(List<RexNode> conjuncts) {
        Node left = rows.get(0).node();
        RexNode condition = Pairing.guarded(
                Fallibility.safestFirst(conjuncts).stream()
                        .map(Fallibility::guard)
                        .toList(),
                left.width());
        Node joined = Nodes.join(queries.step(), left, rows.get(1).node(), condition, type);
        ImmutableBitSet own = ImmutableBitSet.range(sides.get(0).width())
                .union(ImmutableBitSet.range(sides.get(1).width()).shift(left.width()));
        return answers.isEmpty() ? joined : Nodes.pick(queries.step(), joined, own.asList());
    }

    List<FromClause.Condition> deferred() {
        return deferred;
    }

    /** Answers the conjunct's subqueries, unless it can only be decided after the join. */
    private boolean answer(SqlNode conjunct) {
        int boundary = sides.get(0).width();
        List<SqlCall> questions = Calls.questions(conjunct).toList();
        List<ImmutableBitSet> read =
                questions.stream().map(question -> reach(question).columns()).toList();
        if ((queries.around() != null && reach(conjunct).isCorrelated())
                || read.stream().anyMatch(columns -> columns.length() > boundary && columns.nth(0) < boundary)) {
            if (type != JoinRelType.INNER) {
                throw tooEntangled();
            }
            return false;
        }
        for (int index = 0; index < questions.size(); index++) {
            int side = read.get(index).length() > boundary ? 1 : 0;
            Scope scope = new Subqueries(queries, rows.get(side), columnsOf(sides.get(side)));
            answers.put(questions.get(index), new Answer(side, queries.value(questions.get(index), scope)));
        }
        return true;
    }

    /** Lowers it once over all pairs, only to see which names it reads. */
    private Reach reach(SqlNode part) {
        Scope around = queries.around();
        Correlation outer = around == null ? Correlation.refusing(null) : Correlation.with(around);
        Scope columns = new FromClause.Tabled(both, outer, false);
        ImmutableBitSet.Builder read = ImmutableBitSet.builder();
        Scope watched = (qualifier, name) -> {
            RexNode column = columns.column(qualifier, name);
            read.addAll(RelOptUtil.InputFinder.bits(column));
            return column;
        };
        List<Effect> effects = queries.context().effects();
        int before = effects.size();
        Layers pairs = new Layers(queries.step(), JoinOrder.join(queries.step(), both.tables(), List.of()));
        queries.value(part, new Subqueries(queries, pairs, watched));
        effects.subList(before, effects.size()).clear();
        return new Reach(read.build(), outer.needsDomain());
    }

    private Scope scope() {
        int boundary = sides.get(0).width();
        int width = rows.get(0).node().width();
        Scope columns = columnsOf(both);
        return new Scope() {
            @Override
            public RexNode column(@Nullable Name qualifier, Name name) {
                return RexUtil.shift(columns.column(qualifier, name), boundary, width - boundary);
            }

            @Override
            public Optional<RexNode> resolve(SqlCall call, Translator translator) {
                return Optional.ofNullable(answers.get(call))
                        .map(answer -> RexUtil.shift(answer.value(), answer.side() * width));
            }
        };
    }

    private Scope columnsOf(FromClause from) {
        return new FromClause.Tabled(from, Correlation.refusing(queries.around()), false);
    }

    private static Misuse tooEntangled() {
        return new Misuse(
                Code.UNSUPPORTED,
                "has an outer join whose ON reads an outer query, or has a subquery that reads both sides",
                "move that condition to a WHERE");
    }
}
