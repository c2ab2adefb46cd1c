package dev.steelyard.it;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes well-typed expressions that fail on no row of small values. */
final class RandomExpressions {
    private static final Pattern HOLE = Pattern.compile("INTEGER|DECIMAL|NUMERIC|DOUBLE|TEXT|TRUTH|TIME");

    /** Each type's constants, its calls and its aggregates. A type's name stands for an operand of that type. */
    enum ValueType {
        INTEGER(
                "0; 1; 2; -3; cast(null as integer)",
                "INTEGER + INTEGER; INTEGER * 2; -INTEGER; INTEGER / nullif(INTEGER, 0); INTEGER % 3; length(TEXT)"
                        + "; coalesce(try_cast(TEXT as integer), 0); month(TIME); cast(DECIMAL as integer); sign(NUMERIC)",
                "count(*); count(TEXT); count(distinct NUMERIC); count(distinct TEXT); sum(INTEGER)"
                        + "; sum(distinct INTEGER); count(*) filter (where TRUTH)"),
        DECIMAL(
                "0.5; -1.25; 2.000",
                "DECIMAL - INTEGER; round(DECIMAL * DECIMAL / 100, 2); cast(DECIMAL / nullif(INTEGER, 0) as decimal(14, 3))"
                        + "; mod(DECIMAL, 2); floor(DECIMAL); cast(NUMERIC as decimal(12, 1))",
                "sum(DECIMAL); avg(INTEGER); round(avg(DECIMAL), 3)"),
        NUMERIC("cast(1.50 as numeric)", "NUMERIC + DECIMAL; NUMERIC * 2; -NUMERIC; round(NUMERIC, 1)", "sum(NUMERIC)"),
        DOUBLE("5e-1; 1e-1", "DOUBLE + DECIMAL; -DOUBLE; round(DOUBLE); DOUBLE * INTEGER", "max(DOUBLE)"),
        TEXT(
                "'a'; 'B'; ''; '😀'; cast(null as varchar)",
                "TEXT || TEXT; upper(TEXT); trim(TEXT); left(TEXT, INTEGER); cast(DECIMAL as varchar); cast(NUMERIC as varchar)"
                        + "; concat_ws('-', TEXT, INTEGER); split_part(TEXT, 'a', 1); cast(TEXT as varchar(1))",
                "min(TEXT) filter (where TRUTH)"),
        TRUTH(
                "true; false; cast(null as boolean)",
                "TRUTH and TRUTH; TRUTH or TRUTH; not TRUTH; TEXT < TEXT; TEXT = TEXT; INTEGER <= DECIMAL; NUMERIC > INTEGER"
                        + "; INTEGER is null; TEXT is not null; TEXT like '%a%'; INTEGER in (1, 2, null); TIME < TIME"
                        + "; DOUBLE >= DOUBLE; NUMERIC is distinct from DECIMAL; INTEGER > 0; INTEGER <> INTEGER",
                "bool_and(TRUTH); bool_or(TRUTH)"),
        TIME(
                "date '2024-01-31'; timestamp '2024-03-10 02:30:00'",
                "TIME + interval '1' month; timestampadd(hour, INTEGER, TIME); date_trunc('week', TIME); cast(TIME as date)",
                "min(TIME)");

        private final String constants;
        private final String calls;
        private final String aggregates;

        ValueType(String constants, String calls, String aggregates) {
            this.constants = constants;
            this.calls = calls + "; coalesce(%1$s, %1$s); iif(TRUTH, %1$s, %1$s); least(%1$s, %1$s)".formatted(name());
            this.aggregates = aggregates + "; min(%1$s); max(%1$s)".formatted(name());
        }
    }

    private final Random random;
    private final Map<String, ValueType> columns;

    RandomExpressions(Random random, Map<String, ValueType> columns) {
        this.random = random;
        this.columns = columns;
    }

    String call(ValueType type) {
        return filled(type.calls, 1);
    }

    String aggregate(ValueType type) {
        return filled(type.aggregates, 1);
    }

    /** Mostly a column, if there is one of the type. */
    String operand(ValueType type, int depth) {
        List<String> fitting = columns.keySet().stream()
                .filter(name -> columns.get(name) == type)
                .toList();
        if (depth > 0 && random.nextInt(3) == 0) {
            return "(" + filled(type.calls, depth - 1) + ")";
        }
        return fitting.isEmpty() || random.nextInt(6) == 0
                ? "(" + filled(type.constants, 0) + ")"
                : fitting.get(random.nextInt(fitting.size()));
    }

    private String filled(String choices, int depth) {
        String[] forms = choices.split("; ", -1);
        return HOLE.matcher(forms[random.nextInt(forms.length)])
                .replaceAll(hole -> Matcher.quoteReplacement(operand(ValueType.valueOf(hole.group()), depth)));
    }
}
