package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.dialect.SqlText;
import java.util.ArrayList;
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
                        .filter(column -> PLAIN_DEFAULT
                                .matcher(column.text("column_default"))
                                .matches())
                        .collect(Collectors.toMap(
                                column -> column.text("column_name"),
                                column -> standard(column.text("column_default")))),
                !session.query(MENDED, String.valueOf(table.schema()), table.name())
                        .isEmpty(),
                List.of());
    }

    /** Unlike the information schema, this shows the checks in one form on both servers, to whoever may write the table. */
    private Stream<Rules.Check> checks(TableName table, List<Row> described) {
        String definition = standard(session.query("show create table " + dialect.render(dialect.table(table)))
                .get(0)
                .text("create table"));
        List<String> names =
                described.stream().map(column -> column.text("column_name")).toList();
        List<Rules.Check> checks = new ArrayList<>();
        for (String line : definition.lines().toList()) {
            List<SqlText.Token> tokens = SqlText.tokens(line);
            List<String> words = tokens.stream().map(SqlText.Token::text).toList();
            int check = words.indexOf("CHECK");
            if (check > 0 && !line.contains("NOT ENFORCED")) {
                // A column's own check goes by the column's name.
                String name = names(line, tokens).get(0);
                String condition = line.substring(tokens.get(check).end(), line.lastIndexOf(')') + 1)
                        .strip();
                List<String> read = names(condition, SqlText.tokens(condition));
                checks.add(new Rules.Check(
                        name,
                        condition,
                        names.stream()
                                .filter(column -> read.stream().anyMatch(column::equalsIgnoreCase))
                                .toList()));
            }
        }
        return checks.stream();
    }

    /** The quoted names among the tokens. A doubled quote within a name ends one token and starts the next. */
    private static List<String> names(String sql, List<SqlText.Token> tokens) {
        List<String> names = new ArrayList<>();
        for (SqlText.Token token : tokens) {
            String text = token.text();
            if (text.length() > 1 && text.matches("(?s)[`\"].*")) {
                String name = text.substring(1, text.length() - 1);
                boolean continues = token.start() > 0 && sql.charAt(token.start() - 1) == text.charAt(0);
                names.add(continues ? names.remove(names.size() - 1) + text.charAt(0) + name : name);
            }
        }
        return names;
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
