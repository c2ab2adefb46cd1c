package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what a table demands of its rows. */
record MariaDbRules(Session session, Dialect dialect, MariaDbColumns columns, MariaDbKeys keys) {
    private static final String MENDED = """
            select 1 from information_schema.triggers
            where event_object_schema = ? and event_object_table = ? and action_timing = 'BEFORE' and event_manipulation = 'INSERT'
            """;

    /** Constants and the clock. The server does not say which other functions are free of side effects. */
    private static final Pattern PLAIN_DEFAULT =
            Pattern.compile("(?is)-?[0-9.]+|b'[01]'|'.*'|(current_timestamp|curdate|curtime)(\\(\\d?\\))?");

    Rules of(TableName table) {
        List<Row> described = columns.rows(table);
        return new Rules(
                Stream.concat(checks(table, described), described.stream().flatMap(this::listedValues))
                        .toList(),
                keys.indexes(table).stream()
                        .filter(MariaDbKeys.Index::isUnique)
                        .map(this::unique)
                        .toList(),
                keys.ofChild(table),
                described.stream()
                        .filter(column ->
                                PLAIN_DEFAULT.matcher(defaultOf(column)).matches())
                        .collect(Collectors.toMap(column -> column.text("column_name"), this::defaultOf)),
                !session.query(MENDED, String.valueOf(table.schema()), table.name())
                        .isEmpty(),
                List.of());
    }

    private Stream<Rules.Check> checks(TableName table, List<Row> described) {
        return MariaDbDefinitions.read(session, dialect, table).checks().entrySet().stream()
                .map(check -> new Rules.Check(
                        check.getKey(),
                        check.getValue(),
                        described.stream()
                                .map(column -> column.text("column_name"))
                                .filter(column -> QuotedNames.in(check.getValue()).stream()
                                        .anyMatch(column::equalsIgnoreCase))
                                .toList()));
    }

    /** MySQL lists a constant without its quotes, and marks the defaults that are expressions. */
    private String defaultOf(Row column) {
        String given = column.textOrNull("column_default");
        boolean bare = column.number("quotes_defaults").intValue() == 0
                && !column.text("extra").contains("DEFAULT_GENERATED")
                && !column.text("data_type").equals("bit");
        return given == null ? "" : bare ? dialect.string(given).text() : standard(given);
    }

    private Stream<Rules.Check> listedValues(Row column) {
        String name = column.text("column_name");
        return column.text("data_type").equals("enum")
                ? Stream.of(new Rules.Check(
                        "of the values of " + name,
                        quoted(name) + " in "
                                + standard(column.text("column_type").substring("enum".length())),
                        List.of(name)))
                : Stream.empty();
    }

    private Rules.Unique unique(MariaDbKeys.Index index) {
        List<String> terms = index.parts().stream()
                .map(part -> part.textOrNull("sub_part") == null
                        ? quoted(part.text("column_name"))
                        : "left(" + quoted(part.text("column_name")) + ", " + part.text("sub_part") + ")")
                .toList();
        return new Rules.Unique(index.name(), index.name().equals("PRIMARY"), terms, null, index.columns(), false);
    }

    private String quoted(String column) {
        return dialect.render(dialect.stored(column));
    }

    private String standard(String sql) {
        return dialect.syntax().withStandardQuoting(sql);
    }
}
