package dev.steelyard.rewrite;

import dev.steelyard.algebra.Equalities;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Note;
import dev.steelyard.algebra.expression.Effort;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.flow.Lookup;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Optimize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/**
 * Turns a lookup in a few inline rows into a CASE for each column, which needs no join and so runs wherever its stream does.
 * Each use removes a join, so it ends.
 *
 * <p>The keys must be unique: with the key 1 listed twice, {@code multiple: all} gives two rows, and a CASE only the first.
 */
final class InlineSmallLookups implements UnaryOperator<Graph> {
    /** A CASE tries its arms one by one, and past this many a hash join is quicker. */
    private static final int MOST_ROWS = 8;

    private final Optimize optimize;

    InlineSmallLookups(Optimize optimize) {
        this.optimize = optimize;
    }

    @Override
    public Graph apply(Graph graph) {
        List<Note> notes = new ArrayList<>();
        return graph.rewrite((original, node) -> {
                    if (!(node.rel() instanceof Join join) || !mayInline(node, join)) {
                        return node;
                    }
                    Node table = node.inputs().get(1);
                    Optional<Node> inlined = rows(table)
                            .filter(rows -> keysAreInRange(node, rows))
                            .map(rows -> inlined(node, join, rows));
                    if (inlined.isPresent()) {
                        String lookup = node.step().id();
                        String values = table.step().id();
                        notes.add(new Note(lookup, "is a CASE over the rows of \"" + values + "\", with no join"));
                        notes.add(new Note(values, "is written into \"" + lookup + "\"", lookup));
                    }
                    return inlined.orElse(node);
                })
                .noting(notes);
    }

    private boolean mayInline(Node node, Join join) {
        Node table = node.inputs().get(1);
        return node.step().operation() instanceof Lookup lookup
                && lookup.cache() == Lookup.Cache.AUTO
                && (join.getJoinType() == JoinRelType.LEFT || join.getJoinType() == JoinRelType.INNER)
                && table.step().operation() instanceof Operation.Values
                && table.step().at() == null
                && !optimize.stopsAt(table.step())
                && !Fallibility.canFail(join.getCondition())
                && Equalities.of(node).left().stream().noneMatch(key -> Effort.isWorthSharing(key, MOST_ROWS))
                && Facts.isUnique(table, Equalities.of(node).columns(1));
    }

    /** The rows of a values step, if they are few, and each cell is a literal. */
    private static Optional<List<? extends List<RexLiteral>>> rows(Node table) {
        return table.rel() instanceof Project project
                        && table.input().rel() instanceof Values values
                        && project.getProjects().equals(table.input().columns())
                        && !values.getTuples().isEmpty()
                        && values.getTuples().size() <= MOST_ROWS
                ? Optional.of(values.getTuples())
                : Optional.empty();
    }

    private static boolean keysAreInRange(Node join, List<? extends List<RexLiteral>> rows) {
        Equalities keys = Equalities.of(join);
        return rows.stream()
                .allMatch(row -> IntStream.range(0, keys.left().size())
                        .allMatch(key -> Literals.areInRange(
                                Rex.substitute(keys.right().get(key), row::get),
                                Types.of(keys.left().get(key)))));
    }

    /** Each arm has the join's own condition, so NULL keys match nothing and text is compared as it is there. */
    private static Node inlined(Node node, Join join, List<? extends List<RexLiteral>> rows) {
        Node stream = node.input();
        int width = stream.width();
        List<RexNode> matches = rows.stream()
                .map(row -> Rex.substitute(
                        join.getCondition(),
                        column -> column < width ? stream.column(column) : row.get(column - width)))
                .toList();
        List<RexNode> columns = new ArrayList<>(stream.columns());
        for (int column = width; column < node.width(); column++) {
            List<RexNode> arms = new ArrayList<>();
            for (int row = 0; row < rows.size(); row++) {
                arms.add(matches.get(row));
                arms.add(rows.get(row).get(column - width));
            }
            arms.add(Literals.nullOf(node.type(column)));
            columns.add(Rex.call("case", node.type(column), arms));
        }
        Node kept =
                join.getJoinType() == JoinRelType.INNER ? Nodes.filter(node.step(), stream, Rex.or(matches)) : stream;
        return Nodes.project(node.step(), kept, columns, node.names());
    }
}
