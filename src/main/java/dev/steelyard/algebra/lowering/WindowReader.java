package dev.steelyard.algebra.lowering;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Interval;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Translator;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.flow.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** Translates what stands after OVER. */
record WindowReader(Translator translator, Scope scope, List<SqlWindow> declared) {
    /** A key of an ORDER BY, with the language's place for NULLs if it names none. */
    record Ordering(SqlNode value, boolean descending, boolean nullsFirst) {
        static Ordering of(SqlNode written) {
            boolean placesNulls = written.getKind() == SqlKind.NULLS_FIRST || written.getKind() == SqlKind.NULLS_LAST;
            SqlNode directed = placesNulls ? ((SqlCall) written).operand(0) : written;
            boolean descending = directed.getKind() == SqlKind.DESCENDING;
            return new Ordering(
                    descending ? ((SqlCall) directed).operand(0) : directed,
                    descending,
                    placesNulls ? written.getKind() == SqlKind.NULLS_FIRST : descending);
        }
    }

    Window read(SqlNode written) {
        if (written instanceof SqlIdentifier name) {
            return named(name);
        }
        SqlWindow window = (SqlWindow) written;
        SqlIdentifier base = window.getRefName();
        Window inherited = base == null ? Window.ordered(List.of(), List.of()) : named(base);
        List<RexNode> partition = new ArrayList<>(inherited.partition());
        window.getPartitionList().stream()
                .map(this::value)
                .filter(key -> !Rex.isConstant(key))
                .forEach(partition::add);
        List<RexFieldCollation> order = new ArrayList<>(inherited.order());
        for (SqlNode key : window.getOrderList()) {
            Ordering ordering = Ordering.of(key);
            RexNode value = value(ordering.value());
            if (!Rex.isConstant(value)) {
                order.add(Window.key(Orders.sortable(value), ordering.descending(), ordering.nullsFirst()));
            }
        }
        Window plain = Window.ordered(partition, order);
        return window.getLowerBound() == null ? plain : framed(plain, window);
    }

    private Window named(SqlIdentifier written) {
        Name name = translator.parsed().name(written, 0);
        for (int index = 0; index < declared.size(); index++) {
            if (name.matches(translator
                    .parsed()
                    .name(requireNonNull(declared.get(index).getDeclName()), 0)
                    .text())) {
                return new WindowReader(translator, scope, declared.subList(0, index)).read(declared.get(index));
            }
        }
        throw new Misuse(
                Code.BAD_EXPRESSION, "uses the window \"" + name.text() + "\", which no WINDOW clause declares", null);
    }

    private Window framed(Window plain, SqlWindow written) {
        if (!SqlWindow.isExcludeNoOthers(written.getExclude())) {
            throw new Misuse(
                    Code.UNSUPPORTED, "uses EXCLUDE in a window, which is not supported in this release", null);
        }
        RexWindowBound start = bound(written.getLowerBound(), written.isRows());
        RexWindowBound end = bound(written.getUpperBound(), written.isRows());
        if (side(start) > side(end) || start.isUnboundedFollowing() || end.isUnboundedPreceding()) {
            throw new Misuse(Code.BAD_EXPRESSION, "has a window frame that ends before it starts", null);
        }
        Window window = plain.framed(written.isRows(), start, end);
        return window.rows() || !window.hasOffset() ? window : window.by(List.of(measured(window, written)));
    }

    /** Before the current row, at it or after it. */
    private static int side(RexWindowBound bound) {
        return bound.isPreceding() ? -1 : bound.isFollowing() ? 1 : 0;
    }

    private RexWindowBound bound(@Nullable SqlNode written, boolean countsRows) {
        if (written == null || SqlWindow.isCurrentRow(written)) {
            return RexWindowBounds.CURRENT_ROW;
        }
        if (!(written instanceof SqlCall call)) {
            return SqlWindow.isUnboundedPreceding(written)
                    ? RexWindowBounds.UNBOUNDED_PRECEDING
                    : RexWindowBounds.UNBOUNDED_FOLLOWING;
        }
        RexNode offset = translator
                .interval(call.operand(0))
                .filter(interval -> !countsRows)
                .map(Interval::inMicroseconds)
                .orElseGet(() -> value(call.operand(0)));
        if (Literals.exactValue(offset).filter(size -> size.signum() >= 0).isEmpty()
                || (countsRows && !Types.kind(offset).isInteger())) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "has a window frame whose size is not a constant of 0 or more",
                    "write it like 3 preceding");
        }
        return call.getKind() == SqlKind.PRECEDING
                ? RexWindowBounds.preceding(offset)
                : RexWindowBounds.following(offset);
    }

    /** The one key of a RANGE with an offset, as a number wide enough that adding the offset cannot overflow. */
    private RexFieldCollation measured(Window window, SqlWindow written) {
        Set<Boolean> intervals = Stream.of(written.getLowerBound(), written.getUpperBound())
                .flatMap(bound -> bound instanceof SqlCall call
                        ? Stream.of(translator.interval(call.operand(0)).isPresent())
                        : Stream.empty())
                .collect(Collectors.toSet());
        RexNode key = window.order().size() == 1 ? window.order().get(0).left : Rex.TRUE;
        DataType type = Types.of(key);
        boolean isFixed = type.kind().isInteger() || type.kind() == Kind.DECIMAL;
        if (!intervals.equals(Set.of(type.kind().hasDate()))
                || !(isFixed || type.kind().hasDate())) {
            throw new Misuse(
                    Code.TYPE_CLASH,
                    "has a RANGE whose size does not suit its ORDER BY",
                    "order by one integer or decimal(p,s) and give a number, or by one date or timestamp and give an interval");
        }
        int scale = Stream.of(key, window.start().getOffset(), window.end().getOffset())
                .filter(Objects::nonNull)
                .mapToInt(value -> Types.of(value).scale())
                .max()
                .orElse(0);
        RexNode number =
                isFixed ? Casts.cast(key, DataType.decimal(DataType.MAX_DIGITS, scale)) : Interval.sinceEpoch(key);
        return new RexFieldCollation(number, window.order().get(0).right);
    }

    private RexNode value(SqlNode node) {
        return Fallibility.guard(translator.value(node, scope));
    }
}
