package dev.steelyard.it;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.FormatMethod;
import dev.steelyard.it.RandomExpressions.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Writes a small flow over the table t, which each side has. Every new column has a name of its own. */
final class RandomFlow {
    private static final Map<String, ValueType> TABLE = ImmutableMap.of(
            "i",
            ValueType.INTEGER,
            "d",
            ValueType.DECIMAL,
            "n",
            ValueType.NUMERIC,
            "f",
            ValueType.DOUBLE,
            "w",
            ValueType.TEXT,
            "p",
            ValueType.TRUTH,
            "ts",
            ValueType.TIME);

    private record Stream(String id, Map<String, ValueType> columns) {}

    private final Random random;
    private final StringBuilder text = new StringBuilder("steps:\n");
    private int names;

    private RandomFlow(long seed) {
        random = new Random(seed);
    }

    static String of(long seed) {
        RandomFlow flow = new RandomFlow(seed);
        Stream stream = flow.steps(flow.read(), 4, 1);
        flow.write(flow.steps(stream, 4, 2));
        if (flow.random.nextInt(3) == 0) {
            flow.write(flow.steps(stream, 2, 0));
        }
        return flow.text.toString();
    }

    static String table(Product product) {
        return """
                create table t(i integer, d numeric(6,2), n %s, f double precision, w varchar(9), p boolean, ts timestamp);
                insert into t values
                  (0, 0.50, 1.5, 0.1, 'a', true, '2024-01-31 00:00:00'), (1, -1.25, 1.50, -0.5, 'B', false, '2024-03-10 02:30:00'),
                  (1, 2.00, 2, 2.5, 'a ', null, null), (2, null, 0.001, null, '😀', true, '1969-12-31 23:59:59.999999'),
                  (-3, 2.00, -10, 0, '～', false, '2024-01-31 00:00:00'), (null, 0.50, null, 0.1, '', true, '2024-02-29 12:00:00'),
                  (2, 0.00, 9, 0.5, '2', false, '2024-01-31 00:00:00'), (2, 0.00, 9, 0.5, '2', false, '2024-01-31 00:00:00'),
                  (null, null, null, null, null, null, null);
                """.formatted(product == Product.H2 ? "decfloat" : "numeric");
    }

    private Stream read() {
        String connection = random.nextInt(5) == 0 ? "dw" : "src";
        return renamed(step(null, TABLE, "read: {connection: %s, table: t}", connection));
    }

    private void write(Stream stream) {
        step(stream, Map.of(), "write: {connection: dw, table: %s, create: true}", fresh("result"));
    }

    private Stream steps(Stream first, int most, int joins) {
        Stream stream = first;
        int left = joins;
        for (int count = most / 2 + random.nextInt(most / 2 + 1) - random.nextInt(2); count > 0; count--) {
            stream = random.nextInt(3) == 0 && left-- > 0
                    ? (random.nextInt(5) == 0 ? lookup(stream) : join(stream))
                    : transform(stream);
        }
        return stream;
    }

    private Stream transform(Stream in) {
        String column = oneOf(in.columns().keySet().stream().toList());
        String order = oneOf(in.columns().keySet().stream().toList())
                + oneOf(List.of("", " desc", " nulls first", " desc nulls last"));
        return switch (random.nextInt(10)) {
            case 0, 1 -> filter(in, expressions(in).call(ValueType.TRUTH));
            case 2, 3 -> derive(in, oneOf(List.of(ValueType.values())));
            case 4 -> aggregate(in, column);
            case 5 -> step(in, in.columns(), "distinct: true");
            case 6 -> step(in, in.columns(), "distinct: {by: [%s], order_by: [%s]}", column, order);
            case 7 -> step(in, in.columns(), "sort: {by: [%s], limit: %d}", order, random.nextInt(7));
            case 8 -> guardedDivision(in);
            default -> {
                Stream other = filter(in, expressions(in).call(ValueType.TRUTH));
                yield step(null, in.columns(), "union: [%s, %s]", in.id(), other.id());
            }
        };
    }

    private Stream filter(Stream in, String condition) {
        return step(in, in.columns(), "filter: %s", new TextNode(condition));
    }

    private Stream derive(Stream in, ValueType type) {
        return derive(
                in,
                type,
                random.nextInt(5) == 0
                        ? expressions(in).operand(type, 0)
                        : expressions(in).call(type));
    }

    private Stream derive(Stream in, ValueType type, String expression) {
        Map<String, ValueType> columns = new LinkedHashMap<>(in.columns());
        String name = fresh("c");
        columns.put(name, type);
        return step(in, columns, "derive: {%s: %s}", name, new TextNode(expression));
    }

    /** Fails if a plan lets the division see a row that the filter removed. */
    private Stream guardedDivision(Stream in) {
        return in.columns().keySet().stream()
                .filter(name -> in.columns().get(name) == ValueType.INTEGER)
                .findFirst()
                .map(name -> derive(filter(in, "sign(" + name + ") <> 0"), ValueType.INTEGER, "12 / " + name))
                .orElse(in);
    }

    private Stream aggregate(Stream in, String column) {
        Map<String, ValueType> columns = new LinkedHashMap<>();
        List<String> keys = new ArrayList<>();
        if (random.nextBoolean()) {
            keys.add(column);
            columns.put(column, in.columns().get(column));
        }
        if (random.nextBoolean()) {
            ValueType type = oneOf(List.of(ValueType.values()));
            keys.add("{" + assignment(columns, type, expressions(in).operand(type, 1)) + "}");
        }
        List<String> results = new ArrayList<>();
        for (ValueType type :
                List.of(ValueType.INTEGER, oneOf(List.of(ValueType.values())), oneOf(List.of(ValueType.values())))) {
            results.add(assignment(columns, type, expressions(in).aggregate(type)));
        }
        String by = keys.isEmpty() ? "" : "by: " + keys + ", ";
        return step(in, columns, "aggregate: {%scompute: {%s}}", by, String.join(", ", results));
    }

    private Stream join(Stream left) {
        Stream right = steps(random.nextInt(4) == 0 ? renamed(left) : read(), 2, 0);
        Map<String, ValueType> both = new LinkedHashMap<>(left.columns());
        both.putAll(right.columns());
        ValueType key = oneOf(List.copyOf(left.columns().values()));
        String equality =
                expressions(left).operand(key, 1) + " = " + expressions(right).operand(key, 1);
        String other = new RandomExpressions(random, both).call(ValueType.TRUTH);
        TextNode on = new TextNode(oneOf(List.of(equality, equality, other, equality + " and (" + other + ")")));
        String type = oneOf(List.of("inner", "left", "right", "full", "semi", "anti"));
        Map<String, ValueType> columns = type.equals("semi") || type.equals("anti") ? left.columns() : both;
        return step(left, columns, "join: {with: %s, type: %s, on: %s}", right.id(), type, on);
    }

    private Stream lookup(Stream left) {
        Stream rows = steps(read(), 2, 0);
        String key = oneOf(List.copyOf(rows.columns().keySet()));
        Stream table = step(rows, rows.columns(), "distinct: {by: [%s]}", key);
        Map<String, ValueType> both = new LinkedHashMap<>(left.columns());
        both.putAll(table.columns());
        return step(
                left,
                both,
                "lookup: {with: %s, on: %s, fetch: %s, missing: %s}",
                table.id(),
                new TextNode(key + " = " + expressions(left).operand(both.get(key), 1)),
                table.columns().keySet(),
                oneOf(List.of("keep", "drop")));
    }

    /** The first column, and most of the others. */
    private Stream renamed(Stream in) {
        Map<String, ValueType> columns = new LinkedHashMap<>();
        String picks = in.columns().keySet().stream()
                .filter(name -> columns.isEmpty() || random.nextInt(4) > 0)
                .map(name -> "{" + assignment(columns, in.columns().get(name), name) + "}")
                .collect(Collectors.joining(", "));
        return step(in, columns, "select: [%s]", picks);
    }

    private String assignment(Map<String, ValueType> columns, ValueType type, String expression) {
        String name = fresh("c");
        columns.put(name, type);
        return name + ": " + new TextNode(expression);
    }

    /** Half of the steps keep their default ids, since a step that has its own is written as a CTE. */
    @FormatMethod
    private Stream step(Stream from, Map<String, ValueType> columns, String operation, Object... settings) {
        String kind = operation.substring(0, operation.indexOf(':'));
        boolean named = random.nextBoolean();
        String id = named ? fresh("s") : kind + "_" + text.toString().lines().count();
        text.append("- {" + (named ? "id: " + id + ", " : "") + (from == null ? "" : "from: " + from.id() + ", "))
                .append(String.format(Locale.ROOT, operation, settings))
                .append("}\n");
        return new Stream(id, columns);
    }

    private RandomExpressions expressions(Stream stream) {
        return new RandomExpressions(random, stream.columns());
    }

    private String fresh(String stem) {
        return stem + ++names;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
