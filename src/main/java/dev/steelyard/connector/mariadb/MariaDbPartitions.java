package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.PartitionKey;
import dev.steelyard.catalog.Table;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.dialect.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns the bounds of a table's partitions into an expression that numbers the partition of a row. */
final class MariaDbPartitions {
    private static final String PARTITIONS = """
            select distinct partition_ordinal_position as place, partition_method, partition_expression, partition_description
            from information_schema.partitions
            where table_schema = ? and table_name = ? and partition_name is not null
            order by 1
            """;

    private MariaDbPartitions() {}

    static Optional<PartitionKey> read(Session session, Dialect dialect, Table table) {
        List<Row> partitions = session.query(
                PARTITIONS, String.valueOf(table.name().schema()), table.name().name());
        if (partitions.isEmpty()) {
            return Optional.empty();
        }
        // MySQL keeps the quotes that the table was made with, and double ones would make a string of a name.
        String key = partitions.get(0).text("partition_expression").replaceAll("\"([^\"`]+)\"", "`$1`");
        String method = partitions.get(0).text("partition_method");
        StringBuilder arms = new StringBuilder();
        for (Row partition : partitions) {
            List<String> bounds = items(dialect.syntax().withStandardQuoting(partition.text("partition_description")));
            String test = method.startsWith("RANGE")
                    ? below(items(key), bounds)
                    : method.startsWith("LIST") ? among(key, bounds) : "false";
            arms.append("\n  when ").append(test).append(" then ").append(partition.text("place"));
        }
        List<String> read = QuotedNames.in(key);
        return Optional.of(new PartitionKey(
                table.columns().stream()
                        .filter(column -> read.stream().anyMatch(column.name()::equalsIgnoreCase))
                        .toList(),
                Optional.empty(),
                false,
                "case" + arms + "\nend"));
    }

    /** A range holds what no earlier one does, and NULL counts as the least value. */
    private static String below(List<String> terms, List<String> bounds) {
        String term = terms.get(0);
        if (bounds.get(0).equals("MAXVALUE")) {
            return "true";
        }
        String tied = terms.size() == 1
                ? ""
                : " or " + term + " = " + bounds.get(0) + " and "
                        + below(terms.subList(1, terms.size()), bounds.subList(1, bounds.size()));
        return "(" + term + " is null or " + term + " < " + bounds.get(0) + tied + ")";
    }

    private static String among(String key, List<String> values) {
        return values.stream()
                .map(value -> value.equals("DEFAULT") ? "false" : "(" + key + ") <=> " + value)
                .collect(Collectors.joining(" or "));
    }

    /** The parts of a list, between the commas that are outside parentheses. */
    private static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (SqlText.Token token : SqlText.tokens(list)) {
            depth += token.text().equals("(") ? 1 : token.text().equals(")") ? -1 : 0;
            if (depth == 0 && token.text().equals(",")) {
                items.add(list.substring(start, token.start()));
                start = token.end();
            }
        }
        items.add(list.substring(start));
        return items;
    }
}
