package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;

/** The arguments of a call, checked as they are taken. */
record Arguments(String function, List<RexNode> all) {
    int count() {
        return all.size();
    }

    RexNode any(int index) {
        return all.get(index);
    }

    RexNode text(int index) {
        return Casts.cast(require(index, kind -> kind == Kind.TEXT, "a text"), DataType.TEXT);
    }

    RexNode text(int index, String otherwise) {
        return index < count() ? text(index) : Literals.text(otherwise);
    }

    RexNode integer(int index) {
        return Casts.cast(require(index, Kind::isInteger, "an integer"), DataType.INTEGER);
    }

    RexNode integer(int index, int otherwise) {
        return index < count() ? integer(index) : Literals.integer(otherwise);
    }

    RexNode bigint(int index) {
        return Casts.cast(require(index, Kind::isInteger, "an integer"), DataType.BIGINT);
    }

    RexNode array(int index) {
        return Casts.cast(require(index, kind -> kind == Kind.ARRAY, "an array"), DataType.of(Kind.ARRAY));
    }

    String constantText(int index) {
        return Literals.textValue(any(index))
                .orElseThrow(() -> new Misuse(
                        Code.BAD_VALUE,
                        "calls " + function + ", whose argument " + (index + 1) + " must be a constant text",
                        null));
    }

    private RexNode require(int index, Predicate<Kind> wanted, String description) {
        Kind kind = Types.kind(any(index));
        if (kind != Kind.NULL && !wanted.test(kind)) {
            throw Misuse.clash("gives " + function + " a value of type " + Types.of(any(index)) + " as argument "
                    + (index + 1) + ", where " + description + " belongs");
        }
        return any(index);
    }
}
