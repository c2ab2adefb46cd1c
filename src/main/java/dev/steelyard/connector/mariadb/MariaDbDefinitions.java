package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.dialect.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's keys, checks and indexes, from SHOW CREATE TABLE. Unlike the information schema, that gives each in full, in
 * one form on both servers.
 *
 * @param lines one for each column, key and constraint
 */
record MariaDbDefinitions(List<String> lines) {
    static MariaDbDefinitions read(Session session, Dialect dialect, TableName table) {
        String sql = session.query("show create table " + dialect.render(dialect.table(table)))
                .get(0)
                .text("create table");
        return new MariaDbDefinitions(dialect.syntax()
                .withStandardQuoting(sql)
                .lines()
                .filter(line -> line.startsWith("  "))
                .map(line -> line.strip().replaceFirst(",$", ""))
                .toList());
    }

    /** The conditions by name. A column's own check goes by the column's. */
    Map<String, String> checks() {
        Map<String, String> checks = new LinkedHashMap<>();
        for (String line : lines) {
            SqlText.tokens(line).stream()
                    .filter(token -> token.text().equals("CHECK") && !line.endsWith("NOT ENFORCED */"))
                    .forEach(check -> checks.put(
                            QuotedNames.in(line).get(0),
                            line.substring(check.end(), line.lastIndexOf(')') + 1)
                                    .strip()));
        }
        return checks;
    }

    /** The table is either end of the keys. The hindrance, if there is one, keeps even its plain indexes in force. */
    List<Definition> all(TableName table, List<ForeignKey> keys, @Nullable String hindrance) {
        Set<String> leading = new HashSet<>();
        keys.stream()
                .filter(key -> key.child().equals(table))
                .forEach(key -> leading.add(key.childColumns().get(0)));
        keys.stream()
                .filter(key -> key.parent().equals(table))
                .forEach(key -> leading.add(key.parentColumns().get(0)));
        lines.stream()
                .filter(line -> line.contains(" AUTO_INCREMENT"))
                .forEach(line -> leading.add(QuotedNames.in(line).get(0)));
        List<Definition> all = new ArrayList<>();
        for (String line : lines) {
            List<String> names = QuotedNames.in(line);
            if (line.startsWith("KEY ") && names.size() > 1) {
                String obstacle =
                        leading.contains(names.get(1)) ? "a foreign key or AUTO_INCREMENT depends on it" : hindrance;
                all.add(new Definition(
                        names.get(0),
                        Definition.Kind.INDEX,
                        line.substring("KEY ".length()),
                        names.subList(1, names.size()),
                        null,
                        null,
                        false,
                        obstacle));
            } else if (line.matches("(PRIMARY|UNIQUE|FULLTEXT|SPATIAL|CONSTRAINT) .*")) {
                String name = line.startsWith("PRIMARY") ? "PRIMARY" : names.get(0);
                all.add(new Definition(
                        name,
                        Definition.Kind.CHECK,
                        line,
                        names,
                        null,
                        null,
                        false,
                        "only a plain index can be restored safely after the rows are committed"));
            }
        }
        return all;
    }
}
