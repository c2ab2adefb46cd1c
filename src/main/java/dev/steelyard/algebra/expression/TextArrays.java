package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Functions of arrays, whose elements are texts. Those of a {@code split} are worked out without making the array. */
final class TextArrays {
    private static final String SPLIT = "split";
    private static final DataType ARRAY = DataType.of(Kind.ARRAY);

    private TextArrays() {}

    static RexNode split(Arguments call) {
        return Rex.call(SPLIT, ARRAY, call.text(0), call.text(1));
    }

    static RexNode cardinality(RexNode array) {
        Optional<List<RexNode>> split = splitOperands(array);
        if (split.isEmpty()) {
            return Rex.call("cardinality", DataType.INTEGER, array);
        }
        RexNode text = split.get().get(0);
        RexNode delimiter = split.get().get(1);
        RexNode zero = Literals.integer(0);
        // Each delimiter adds one character when it is replaced by itself and one more.
        RexNode longer = Texts.call("replace", text, delimiter, Texts.concat(delimiter, Literals.text(" ")));
        RexNode delimiters = Numbers.arithmetic("subtract", Texts.length(longer), Texts.length(text));
        RexNode first = Rex.choose(Rex.test("equals", Texts.length(text), zero), zero, Literals.integer(1));
        return Numbers.arithmetic("add", delimiters, first);
    }

    /** From 1, and NULL outside the array. */
    static RexNode element(RexNode array, RexNode position) {
        Optional<List<RexNode>> split = splitOperands(array);
        if (split.isEmpty()) {
            return Texts.call("element", array, position);
        }
        RexNode positive = Rex.onlyIf(Rex.test("greater", position, Literals.integer(0)), position);
        return Rex.onlyIf(
                Rex.test("at_most", position, cardinality(array)),
                Texts.call("split_part", split.get().get(0), split.get().get(1), positive));
    }

    /** An element of {@code array[a, b]}, which keeps the type of the values. */
    static RexNode pick(List<RexNode> values, RexNode position) {
        List<RexNode> results = new ArrayList<>(values);
        results.add(Literals.nullOf(DataType.NULL));
        return Comparisons.caseOf(
                IntStream.rangeClosed(1, values.size())
                        .mapToObj(index -> Comparisons.compare("equals", position, Literals.integer(index)))
                        .toList(),
                results);
    }

    private static Optional<List<RexNode>> splitOperands(RexNode array) {
        return array instanceof RexCall call && call.getOperator().getName().equals(SPLIT)
                ? Optional.of(call.getOperands())
                : Optional.empty();
    }
}
