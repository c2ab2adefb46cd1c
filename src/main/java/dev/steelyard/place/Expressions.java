package dev.steelyard.place;

import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.algebra.expression.UserCall;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;

/** Works out the profile of an expression from those of the columns that it reads. */
final class Expressions {
    private static final Map<String, Double> RESULTS = Map.of(
            "month", 12.0, "quarter", 4.0, "day", 31.0, "doy", 366.0, "week", 53.0, "isodow", 7.0, "hour", 24.0,
            "minute", 60.0, "second", 60.0);
    private static final Map<String, Double> DAYS = Map.of(
            "year",
            365.25,
            "isoyear",
            365.25,
            "trunc_year",
            365.25,
            "trunc_quarter",
            91.3,
            "trunc_month",
            30.44,
            "trunc_week",
            7.0,
            "trunc_day",
            1.0,
            "trunc_hour",
            1 / 24.0,
            "trunc_minute",
            1 / 1440.0);
    private static final Map<String, Double> DIGEST_BYTES =
            Map.of("md5", 32.0, "sha1", 40.0, "sha256", 64.0, "sha512", 128.0);
    /** A guess at the span of dates that have no histogram. */
    private static final double UNKNOWN_DAYS = 3652;

    /** A condition of a CASE is estimated twice, so deeply nested ones would take exponential time. */
    private static final int MOST_DEPTH = 3;

    private final Estimate input;
    private final Map<RexNode, Profile> narrowed;
    private final boolean compared;

    Expressions(Estimate input) {
        this(input, Map.of(), false);
    }

    /** @param compared whether the values themselves are wanted, which is too slow for each column that a flow derives */
    Expressions(Estimate input, Map<RexNode, Profile> narrowed, boolean compared) {
        this.input = input;
        this.narrowed = narrowed;
        this.compared = compared;
    }

    static Profile of(List<RexLiteral> literals, DataType type) {
        List<Optional<Point>> cells = literals.stream()
                .map(cell ->
                        cell.isNull() ? Optional.<Point>empty() : Point.parse(Literals.format(cell), Types.kind(cell)))
                .toList();
        return Profile.listing(
                cells,
                type.kind() == Kind.TEXT
                        ? cells.stream()
                                .mapToInt(cell ->
                                        cell.map(point -> point.text().length()).orElse(0))
                                .average()
                                .orElse(0)
                        : Defaults.bytes(type));
    }

    Profile of(RexNode expression) {
        Profile known = narrowed.isEmpty() ? null : narrowed.get(expression);
        if (known != null) {
            return known;
        }
        if (expression instanceof RexInputRef column) {
            return input.columns().get(column.getIndex());
        }
        DataType type = Types.of(expression);
        if (expression instanceof RexLiteral literal) {
            return of(List.of(literal), type);
        }
        if (expression instanceof RexOver over) {
            return window(over, type);
        }
        if (!(expression instanceof RexCall call) || call.getOperator() instanceof UserCall) {
            return Profile.unknown(Defaults.bytes(type));
        }
        if (type.kind() == Kind.BOOLEAN) {
            return compared ? Profile.unknown(1).withCounts(2, 2) : truth(call);
        }
        return switch (Primitives.name(call.getOperator())) {
            case "case" -> choice(call);
            case "coalesce" -> firstFilled(call);
            case "error" -> Profile.listing(List.of(), 0);
            default -> function(call, type);
        };
    }

    private Profile truth(RexCall condition) {
        double share = Conditions.share(condition, input);
        Map<Point, Double> shares = new LinkedHashMap<>();
        shares.put(Point.at(0), 1 - share);
        shares.put(Point.at(1), share);
        return Profile.unknown(1).withCounts(2, 2).withValues(Distribution.of(shares));
    }

    private Profile choice(RexCall call) {
        List<RexNode> operands = call.getOperands();
        List<Profile> results = new ArrayList<>();
        List<Double> shares = new ArrayList<>();
        Conditions passed = new Conditions(input);
        double left = 1;
        for (int index = 0; index < operands.size(); index += 2) {
            boolean last = index == operands.size() - 1;
            RexNode result = operands.get(last ? index : index + 1);
            boolean handsNullOn = !last
                    && RexLiteral.isNullLiteral(result)
                    && operands.get(index).isA(SqlKind.IS_NULL);
            boolean fails = result instanceof RexCall failure
                    && Primitives.name(failure.getOperator()).equals("error");
            if (!handsNullOn && !fails) {
                double share = last
                        ? 1
                        : isShallow(operands.get(index), MOST_DEPTH)
                                ? passed.exclude(operands.get(index))
                                : Defaults.OTHER_SHARE;
                results.add(of(result));
                shares.add(Math.max(1e-9, left * share));
                left *= 1 - share;
            }
        }
        double all = shares.stream().mapToDouble(Double::doubleValue).sum();
        shares.replaceAll(share -> share / all);
        return results.size() == 1 ? results.get(0) : Profile.mixture(results, shares);
    }

    private Profile firstFilled(RexCall call) {
        List<Profile> values =
                new ArrayList<>(call.getOperands().stream().map(this::of).toList());
        List<Double> shares = new ArrayList<>();
        double left = 1;
        for (int index = 0; index < values.size() - 1; index++) {
            Profile value = values.get(index);
            double filled = value.nullShare() < 0 ? 1 - Defaults.NULL_SHARE : value.filled();
            shares.add(left * filled);
            values.set(index, value.withNulls(0));
            left *= 1 - filled;
        }
        shares.add(left);
        return shares.get(0) == 1
                ? values.get(0)
                : Profile.mixture(values, shares).from(values.get(0).origin());
    }

    private Profile window(RexOver over, DataType type) {
        Profile unknown = Profile.unknown(Defaults.bytes(type));
        String name = Primitives.name(over.getOperator());
        if (!Set.of("row_number", "rank", "dense_rank").contains(name)) {
            return Defaults.variesInSize(type) && !over.getOperands().isEmpty()
                    ? unknown.withBytes(of(over.getOperands().get(0)).bytes())
                    : unknown;
        }
        List<Profile> keys =
                over.getWindow().partitionKeys.stream().map(this::of).toList();
        // Numbering within unknown keys mostly serves to drop a few duplicates.
        double each = keys.stream().allMatch(Profile::isKnown) ? input.rows() / Groups.count(keys, input.rows()) : 2;
        return unknown.withCounts(each, each)
                .withNulls(0)
                .withValues(Distribution.of(Map.of(), List.of(Point.at(1), Point.at(each))));
    }

    private Profile function(RexCall call, DataType type) {
        String name = Primitives.name(call.getOperator());
        List<Profile> operands = call.getOperands().stream().map(this::of).toList();
        List<Profile> varying =
                operands.stream().filter(operand -> operand.domain() != 1).toList();
        double filled = operands.stream().mapToDouble(Profile::filled).reduce(1, (a, b) -> a * b);
        double nulls = operands.stream().anyMatch(operand -> operand.nullShare() < 0) ? -1 : 1 - filled;
        Profile result = Profile.unknown(bytes(name, call, type, operands)).withNulls(nulls);
        // A pattern may keep all that tells many texts apart, or none of it.
        boolean isOpaque = (name.startsWith("regexp_") || name.equals("split_part"))
                && varying.stream().anyMatch(operand -> operand.domain() > Defaults.GROUPS);
        if (!isOpaque && varying.stream().allMatch(Profile::isKnown)) {
            double count = Groups.count(
                    varying.stream().map(operand -> operand.withNulls(0)).toList(), input.rows());
            result = varying.size() == 1
                    ? result.withCounts(varying.get(0).domain(), varying.get(0).distinct())
                            .from(varying.get(0).origin())
                    : result.withCounts(count, count);
        }
        double most = mostResults(name, call, operands);
        if (most < Double.POSITIVE_INFINITY) {
            result = result.isKnown()
                    ? result.withCounts(Math.min(most, result.domain()), result.distinct())
                    : result.withCounts(most, most);
        }
        boolean worthwhile = compared
                || varying.isEmpty()
                || Set.of("cast", "substring", "year", "rtrim").contains(name);
        if (operands.isEmpty() || !worthwhile) {
            return result;
        }
        Optional<Distribution> values = PointFunctions.of(name, call, operands)
                .map(operands.get(0).values().get()::map);
        if (values.isPresent() && values.get().isComplete()) {
            double count = values.get().common().size();
            result = result.withCounts(count, result.isKnown() ? result.distinct() : count);
        }
        return values.map(result::withValues).orElse(result);
    }

    private static double mostResults(String name, RexCall call, List<Profile> operands) {
        double unbounded = Double.POSITIVE_INFINITY;
        boolean toDate = name.equals("cast")
                && Types.kind(call) == Kind.DATE
                && Types.kind(call.getOperands().get(0)).hasDate();
        Double days = DAYS.get(toDate ? "trunc_day" : name);
        if (days != null) {
            return Math.floor(operands.get(0).values().get().span().orElse(UNKNOWN_DAYS) / days) + 1;
        }
        if (name.equals("mod") && Types.kind(call).isInteger()) {
            return operands.get(1)
                    .constant()
                    .map(divisor -> Math.max(1, Math.abs(divisor.position())))
                    .orElse(unbounded);
        }
        if (name.equals("floor")
                || name.equals("ceil")
                || (name.equals("cast")
                        && Types.kind(call).isInteger()
                        && Types.kind(call.getOperands().get(0)).isNumber())) {
            return Math.floor(operands.get(0).values().get().span().orElse(unbounded)) + 1;
        }
        return name.equals("length") ? 2 * Math.max(1, operands.get(0).bytes()) : RESULTS.getOrDefault(name, unbounded);
    }

    private static double bytes(String name, RexCall call, DataType type, List<Profile> operands) {
        if (!Defaults.variesInSize(type) || operands.isEmpty()) {
            return Defaults.bytes(type);
        }
        double first = operands.get(0).bytes();
        Optional<Double> last =
                operands.get(operands.size() - 1).constant().map(point -> Math.max(0, point.position()));
        return switch (name) {
            case "concat" -> operands.stream().mapToDouble(Profile::bytes).sum();
            case "substring" -> operands.size() == 3 ? Math.min(first, last.orElse(first)) : first;
            case "repeat" -> first * last.orElse(Defaults.ARRAY_LENGTH);
            case "split_part", "regexp_group", "regexp_group_first", "regexp_extract_java" -> first / 2;
            // A number or a date takes about twice its bytes as text.
            default ->
                DIGEST_BYTES.getOrDefault(
                        name, Defaults.variesInSize(Types.of(call.getOperands().get(0))) ? first : 2 * first);
        };
    }

    private static boolean isShallow(RexNode expression, int depth) {
        return !(expression instanceof RexCall call)
                || (depth > 0 && call.getOperands().stream().allMatch(operand -> isShallow(operand, depth - 1)));
    }
}
