package dev.steelyard.connector.mariadb;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.QueryEstimate;
import dev.steelyard.catalog.TableName;
import dev.steelyard.catalog.TableStatistics;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.site.SiteException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Every user sees how many values lead each index. What {@code ANALYZE TABLE ... PERSISTENT} gathers is in MariaDB's own
 * database, which only some may read.
 */
final class MariaDbStatistics {
    private static final String SAMPLED = "select db_name, table_name, cardinality from mysql.table_stats";
    private static final String COLUMNS = """
            select column_name, convert(min_value using utf8mb4) as least, convert(max_value using utf8mb4) as greatest,
              nulls_ratio, avg_length, avg_frequency,
              case when hist_type = 'JSON_HB' then convert(histogram using utf8mb4) end as buckets,
              case when hist_type = 'DOUBLE_PREC_HB' then hex(histogram) end as fractions
            from mysql.column_stats where db_name = ? and table_name = ?
            """;

    private final Session session;
    private final boolean mariaDb;
    /** The rows that each sampled table had, asked for once. Absent if the user may not see them. */
    private final Supplier<Optional<Map<TableName, Double>>> sampled = Suppliers.memoize(this::readSampled);

    MariaDbStatistics(Session session, boolean mariaDb) {
        this.session = session;
        this.mariaDb = mariaDb;
    }

    TableStatistics ofTable(TableName name, double rows, List<TableStatistics.Partition> partitions) {
        Optional<Double> then = sampled.get().map(tables -> tables.get(name));
        return new TableStatistics(
                then.isPresent()
                        ? TableStatistics.Basis.ANALYZED
                        : sampled.get().isPresent()
                                ? TableStatistics.Basis.NEVER_ANALYZED
                                : TableStatistics.Basis.OTHER,
                then.map(earlier -> Math.abs(rows - earlier) / Math.max(1, earlier))
                        .orElse(0.0),
                partitions);
    }

    List<Column> described(TableName name, List<Column> columns, List<MariaDbKeys.Index> indexes) {
        Map<String, Double> leading = new HashMap<>();
        for (MariaDbKeys.Index index : indexes) {
            if (index.isSeekable()) {
                leading.merge(
                        index.columns().get(0),
                        index.parts().get(0).number("cardinality").doubleValue(),
                        Math::max);
            }
        }
        Optional<Double> then = sampled.get().map(tables -> tables.get(name));
        Map<String, Row> samples = new HashMap<>();
        if (then.isPresent()) {
            permitted(() -> session.query(COLUMNS, String.valueOf(name.schema()), name.name()))
                    .orElse(List.of())
                    .forEach(row -> samples.put(row.text("column_name"), row));
        }
        return columns.stream()
                .map(column -> column.with(Optional.ofNullable(samples.get(column.name()))
                        .map(row ->
                                sample(row, then.orElseThrow(), column.type().kind()))
                        .orElseGet(() -> ColumnStatistics.of(leading.getOrDefault(column.name(), 0.0), 0))))
                .toList();
    }

    /** The plan lists the rows that each table of a join adds, and does not say how many a GROUP BY or LIMIT leaves. */
    Optional<QueryEstimate> explain(String query) {
        String sql = (mariaDb ? "explain extended " : "explain ") + query;
        Map<String, Double> branches = new HashMap<>();
        for (Row step : permitted(() -> session.plain(statement -> Session.rows(statement.executeQuery(sql))))
                .orElse(List.of())) {
            if (Set.of("SIMPLE", "PRIMARY", "UNION").contains(step.text("select_type"))
                    && step.text("rows").matches("\\d+")) {
                double passing = step.textOrNull("filtered") == null
                        ? 1
                        : step.number("filtered").doubleValue() / 100;
                branches.merge(step.text("id"), Double.parseDouble(step.text("rows")) * passing, (a, b) -> a * b);
            }
        }
        return branches.values().stream().reduce(Double::sum).map(rows -> new QueryEstimate(rows, 0));
    }

    private Optional<Map<TableName, Double>> readSampled() {
        return !mariaDb
                ? Optional.empty()
                : permitted(() -> session.query(SAMPLED).stream()
                        .collect(Collectors.toMap(
                                row -> new TableName(row.text("db_name"), row.text("table_name")),
                                row -> row.number("cardinality").doubleValue())));
    }

    /** A statement that fails here leaves its transaction as it was. */
    private static <T> Optional<T> permitted(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (SiteException e) {
            return Optional.empty();
        }
    }

    private static ColumnStatistics sample(Row row, double rows, Kind kind) {
        double nulls = row.number("nulls_ratio").doubleValue();
        double frequency = row.number("avg_frequency").doubleValue();
        List<String> bounds = new ArrayList<>();
        List<ColumnStatistics.Common> common = new ArrayList<>();
        if (kind.isSortable() && kind != Kind.BYTES && row.textOrNull("least") != null) {
            List<Map<String, String>> buckets = buckets(row.text("buckets"));
            for (Map<String, String> bucket : buckets) {
                String start = bucket.get("start");
                if (start != null && "1".equals(bucket.get("ndv"))) {
                    common.add(new ColumnStatistics.Common(
                            start, (1 - nulls) * Double.parseDouble(bucket.getOrDefault("size", "0"))));
                } else if (start != null) {
                    bounds.add(start);
                }
            }
            if (buckets.isEmpty()) {
                bounds.add(row.text("least"));
                List<String> ends = kind.isNumber() ? bucketEnds(row, kind) : List.of();
                // A value that ends several buckets fills about as many.
                for (Multiset.Entry<String> end :
                        LinkedHashMultiset.create(ends).entrySet()) {
                    if (end.getCount() > 1 && kind.isInteger()) {
                        common.add(new ColumnStatistics.Common(
                                String.valueOf(end.getElement()), (1 - nulls) * end.getCount() / (ends.size() + 1)));
                    } else {
                        bounds.addAll(Collections.nCopies(end.getCount(), end.getElement()));
                    }
                }
            }
            if (!bounds.isEmpty()) {
                bounds.add(row.text("greatest"));
            }
        }
        return new ColumnStatistics(
                frequency > 0 ? Math.rint(rows * (1 - nulls) / frequency) : 0,
                (int) Math.round(row.number("avg_length").doubleValue()),
                nulls,
                bounds,
                common);
    }

    /** The default histogram before MariaDB 11 has two bytes for each bucket's end, as a part of the way between the extremes. */
    private static List<String> bucketEnds(Row row, Kind kind) {
        ByteBuffer fractions =
                ByteBuffer.wrap(HexFormat.of().parseHex(row.text("fractions"))).order(ByteOrder.LITTLE_ENDIAN);
        Double least = Doubles.tryParse(row.text("least"));
        Double greatest = Doubles.tryParse(row.text("greatest"));
        List<String> ends = new ArrayList<>();
        while (least != null && greatest != null && fractions.remaining() >= Character.BYTES) {
            double end = least + (greatest - least) * fractions.getChar() / Character.MAX_VALUE;
            ends.add(kind.isInteger() ? Long.toString(Math.round(end)) : Double.toString(end));
        }
        return ends;
    }

    /** The members of each object in a histogram's list. */
    private static List<Map<String, String>> buckets(String json) {
        List<Map<String, String>> buckets = new ArrayList<>();
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT
                        && parser.getParsingContext().getParent().inArray()) {
                    buckets.add(new HashMap<>());
                } else if (token.isScalarValue() && !buckets.isEmpty()) {
                    buckets.get(buckets.size() - 1).put(parser.currentName(), parser.getText());
                }
            }
            return buckets;
        } catch (IOException e) {
            return List.of(); // The extremes still serve.
        }
    }
}
