package dev.steelyard.connector.h2;

import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads what a table demands of its rows. */
final class H2Rules {
    private static final String CHECKS = """
            SELECT T.CONSTRAINT_NAME AS NAME, K.CHECK_CLAUSE AS TEST,
              ARRAY(SELECT U.COLUMN_NAME FROM INFORMATION_SCHEMA.CONSTRAINT_COLUMN_USAGE U
                WHERE U.CONSTRAINT_SCHEMA = T.CONSTRAINT_SCHEMA AND U.CONSTRAINT_NAME = T.CONSTRAINT_NAME) AS USED
            FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS T JOIN INFORMATION_SCHEMA.CHECK_CONSTRAINTS K
              ON K.CONSTRAINT_SCHEMA = T.CONSTRAINT_SCHEMA AND K.CONSTRAINT_NAME = T.CONSTRAINT_NAME
            WHERE T.TABLE_SCHEMA = ? AND T.TABLE_NAME = ? ORDER BY 1
            """;

    /** A key goes by its constraint's name if it has one. */
    private static final String UNIQUES = """
            SELECT COALESCE((SELECT MIN(K.CONSTRAINT_NAME) FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS K
                WHERE K.TABLE_SCHEMA = ?1 AND K.TABLE_NAME = ?2 AND K.INDEX_NAME = I.INDEX_NAME
                  AND K.CONSTRAINT_TYPE IN ('PRIMARY KEY', 'UNIQUE')), I.INDEX_NAME) AS NAME,
              I.INDEX_TYPE_NAME = 'PRIMARY KEY' AS IS_PRIMARY, I.NULLS_DISTINCT = 'NO' AS NULLS_COLLIDE,
              ARRAY(SELECT C.COLUMN_NAME FROM INFORMATION_SCHEMA.INDEX_COLUMNS C
                WHERE C.TABLE_SCHEMA = ?1 AND C.TABLE_NAME = ?2 AND C.INDEX_NAME = I.INDEX_NAME AND C.IS_UNIQUE
                ORDER BY C.ORDINAL_POSITION) AS USED
            FROM INFORMATION_SCHEMA.INDEXES I
            WHERE I.TABLE_SCHEMA = ?1 AND I.TABLE_NAME = ?2 AND I.INDEX_TYPE_NAME IN ('PRIMARY KEY', 'UNIQUE INDEX')
            ORDER BY 2 DESC, 1
            """;

    /** Constants and the clock. H2 does not say which other functions are free of side effects. */
    private static final String DEFAULTS = """
            SELECT COLUMN_NAME AS NAME, COLUMN_DEFAULT AS GIVEN FROM INFORMATION_SCHEMA.COLUMNS
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND REGEXP_LIKE(COLUMN_DEFAULT,
              '^(-?[0-9.]+|TRUE|FALSE|NULL|(CURRENT_|LOCAL)[A-Z]+(\\([0-9]\\))?|(U&|[A-Z ]+ )?''([^'']|'''')*'')$')
            """;

    private static final String MENDED = """
            SELECT 1 FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?
              AND ACTION_TIMING = 'BEFORE' AND ACTION_ORIENTATION = 'ROW' AND EVENT_MANIPULATION = 'INSERT'
            """;

    private H2Rules() {}

    static Rules read(Session session, Dialect dialect, TableName table, List<ForeignKey> parents) {
        Function<String, List<Row>> query = sql -> session.query(sql, String.valueOf(table.schema()), table.name());
        return new Rules(
                query.apply(CHECKS).stream()
                        // A check with a subquery names tables, and so reads more than the staged row.
                        .filter(row -> !row.text("test").contains("SELECT"))
                        .map(row -> new Rules.Check(row.text("name"), row.text("test"), row.texts("used")))
                        .toList(),
                query.apply(UNIQUES).stream()
                        .map(row -> new Rules.Unique(
                                row.text("name"),
                                row.is("is_primary"),
                                row.texts("used").stream()
                                        .map(column -> dialect.render(dialect.stored(column)))
                                        .toList(),
                                null,
                                row.texts("used"),
                                row.is("nulls_collide")))
                        .toList(),
                parents,
                query.apply(DEFAULTS).stream()
                        .collect(Collectors.toMap(row -> row.text("name"), row -> row.text("given"))),
                !query.apply(MENDED).isEmpty(),
                List.of());
    }
}
