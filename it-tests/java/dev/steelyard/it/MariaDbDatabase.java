package dev.steelyard.it;

import com.google.common.collect.Iterables;
import dev.steelyard.dialect.SqlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;

/** A database of the shared server. Tests write to it in the SQL that they use for the others. */
final class MariaDbDatabase extends Database {
    private final String name;

    private MariaDbDatabase(String name) {
        super(MariaDbServer.shared().url(name), "root");
        this.name = name;
    }

    static Database empty() {
        return new MariaDbDatabase(MariaDbServer.shared().createDatabase());
    }

    @Override
    public Optional<String> runScript(Path file) {
        ProcessBuilder client = new ProcessBuilder(
                MariaDbServer.program("mariadb").toString(),
                "--no-defaults",
                "--host=127.0.0.1",
                "--port=" + MariaDbServer.shared().port(),
                "--user=" + user(),
                name);
        try {
            Process process = client.redirectInput(file.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return process.onExit().join().exitValue() == 0 ? Optional.empty() : Optional.of(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    String settings() {
        return "set time_zone = '+00:00', lock_wait_timeout = 20,"
                + " sql_mode = 'STRICT_ALL_TABLES,ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,NO_AUTO_VALUE_ON_ZERO'";
    }

    @Override
    Iterable<String> inOwnSql(String statements) {
        MariaDbTranslation translation = new MariaDbTranslation(table ->
                rows("select group_concat(column_name order by seq_in_index) from information_schema.statistics"
                                + " where table_schema = database() and index_name = 'PRIMARY' and table_name = '"
                                + table + "'")
                        .strip());
        return Iterables.transform(SqlText.statements(statements), translation::of);
    }

    @Override
    String tablesQuery() {
        return "select table_name from information_schema.tables where table_schema = database() and table_type <> 'VIEW'";
    }

    @Override
    void discard() {
        sql("drop database " + name);
        disconnect();
    }
}
