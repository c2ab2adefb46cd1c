package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.dialect.Dialect;
import dev.steelyard.dialect.Dialects;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.stream.Stream;
import org.h2.util.ParserUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A word that a server reserves and its dialect does not list would be written bare, as a column's or a CTE's name. */
@Tag("conformance")
class ReservedWordsTest {
    @Test
    void postgresql() {
        try (Workspace workspace = new Workspace(Layout.SAME)) {
            assertListed("postgresql", workspace.src().rows("""
                    select word from pg_get_keywords() where catcode <> 'U';
                    select attname from pg_attribute where attrelid = 'pg_class'::regclass and attnum < 0
                    """).lines());
        }
    }

    /** The server lists its keywords, but does not say which are reserved. */
    @Test
    void mariadb() {
        try (Workspace workspace = new Workspace(Layout.MARIADB_SAME)) {
            assertListed(
                    "mariadb",
                    workspace
                            .src()
                            .rows("select word from information_schema.keywords")
                            .lines()
                            .filter(word -> {
                                try {
                                    workspace
                                            .src()
                                            .sql("with %1$s as (select 1 as %1$s) select %1$s from %1$s %1$s"
                                                    .formatted(word));
                                    return false;
                                } catch (IllegalStateException refused) {
                                    return true;
                                }
                            }));
        }
    }

    @Test
    void h2() {
        assertListed(
                "h2",
                Stream.of(ParserUtil.class.getFields())
                        .map(field -> field.getName().toUpperCase(Locale.ROOT))
                        .filter(word -> ParserUtil.isKeyword(word, false)));
    }

    @Test
    void duckdb() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet words = statement.executeQuery(
                        "select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'")) {
            assertListed("duckdb", RowText.of(words).lines());
        }
    }

    private static void assertListed(String name, Stream<String> words) {
        Dialect dialect = Dialects.builtIn().get(name);
        assertThat(words.map(word -> word.toLowerCase(Locale.ROOT)))
                .contains("select")
                .noneMatch(dialect::isPlain);
    }
}
