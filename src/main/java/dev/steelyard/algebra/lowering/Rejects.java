package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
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
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;

/** Splits rows by their reason for being rejected, which is their last column and is NULL for a sound row. */
final class Rejects {
    private Rejects() {}

    /**
     * For a step that is all algebra. The rejected rows are counted, and fail the run if the flow does not allow for them.
     *
     * @param inputWidth how many of the first columns are the input row
     * @param keys the columns by which a message names a rejected row
     */
    static Outputs enforced(Context context, Node judged, int inputWidth, List<Integer> keys) {
        context.effects()
                .add(new Effect.Rejects(
                        context.step(), rowsWithReason(context, judged, inputWidth), keys, context.rejection(), false));
        return split(context, judged, inputWidth);
    }

    static Outputs split(Context context, Node judged, int inputWidth) {
        Step step = context.step();
        int reason = judged.width() - 1;
        Node sound = Nodes.filter(step, judged, Rex.test("is_null", judged.column(reason)));
        Node all = rowsWithReason(context, judged, inputWidth);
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

    private static Node rowsWithReason(Context context, Node judged, int inputWidth) {
        List<Integer> columns = Stream.concat(
                        ImmutableBitSet.range(inputWidth).asList().stream(), Stream.of(judged.width() - 1))
                .toList();
        return Nodes.pick(context.step(), judged, columns);
    }
}
