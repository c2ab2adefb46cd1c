package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Rejection;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.util.ImmutableBitSet;

/** Splits rows by their reason for being rejected, which is their last column and is NULL for a sound row. */
final class Rejects {
    private Rejects() {}

    /**
     * For a step that is all algebra. Its rejected rows are counted, and fail the run if the flow does not allow for them.
     *
     * @param keys the columns by which a message names a rejected row
     * @param evidence the columns that were judged, which are kept with the offenders
     */
    static void count(Context context, Node judged, ImmutableBitSet keys, ImmutableBitSet evidence, boolean onlyWarns) {
        ImmutableBitSet kept = keys.union(evidence).set(judged.width() - 1);
        context.effects()
                .add(new Effect.Rejects(
                        context.step(),
                        Nodes.pick(context.step(), judged, kept.asList()),
                        keys.asList().stream().map(kept::indexOf).toList(),
                        context.rejection(),
                        onlyWarns));
    }

    /** The columns of a key that the catalog knows, or else the first column. */
    static ImmutableBitSet key(Node rows) {
        ImmutableBitSet key = rows.all();
        if (!Facts.isUnique(rows, key)) {
            return ImmutableBitSet.of(0);
        }
        // A key that may be NULL names no row, so it serves only where there is no other.
        Predicate<ImmutableBitSet> identifies = Facts.isKey(rows, key)
                ? columns -> Facts.isKey(rows, columns)
                : columns -> Facts.isUnique(rows, columns);
        for (int column = rows.width() - 1; column >= 0 && key.cardinality() > 1; column--) {
            key = identifies.test(key.clear(column)) ? key.clear(column) : key;
        }
        return key;
    }

    static Outputs split(Context context, Node judged, int inputWidth) {
        Step step = context.step();
        int reason = judged.width() - 1;
        Node sound = Nodes.filter(step, judged, Rex.test("is_null", judged.column(reason)));
        Node all = Nodes.pick(
                step, judged, ImmutableBitSet.range(inputWidth).set(reason).asList());
        Node rejected = Nodes.filter(step, all, Rex.test("is_not_null", all.column(inputWidth)));
        // Rows that were rejected once before keep only the newer reason.
        Row row = new Row();
        for (int column = 0; column < inputWidth; column++) {
            if (!judged.names().get(column).equalsIgnoreCase(Rejection.REASON)) {
                row.add(new Name(judged.names().get(column), true, step.span()), rejected.column(column), "");
            }
        }
        row.add(new Name(Rejection.REASON, true, step.span()), rejected.column(inputWidth), "");
        return new Outputs(
                Nodes.pick(step, sound, ImmutableBitSet.range(reason).asList()), Optional.of(row.over(step, rejected)));
    }

    /** The result of an effect: the stream's columns, any that the effect adds, and the reason. */
    static Outputs ofEffect(Context context, Site site, Node stream, List<Field> added) {
        List<Field> fields = new ArrayList<>();
        stream.all()
                .asList()
                .forEach(column -> fields.add(new Field(stream.names().get(column), stream.type(column))));
        fields.addAll(added);
        fields.add(new Field(Rejection.REASON, DataType.TEXT));
        return split(context, Nodes.result(context.step(), site, fields), stream.width());
    }
}
