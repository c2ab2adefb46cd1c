package dev.steelyard.it;

import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.h2.util.ScriptReader;

/** A database that starts empty, and a connection of the test's own to it. */
public abstract class Database {
    private final String url;
    private final String user;
    private final Connection connection;

    Database(String url, String user) {
        this.url = url;
        this.user = user;
        this.connection = connect();
    }

    /** Runs a file as the database's own client would, and gives the complaint if it fails. */
    public abstract Optional<String> runScript(Path file);

    public String url() {
        return url;
    }

    /** The owner, who needs no password. */
    public String user() {
        return user;
    }

    /** One more connection, in UTC, which the caller closes. */
    public final Connection connect() {
        try {
            Connection opened = DriverManager.getConnection(url, user, "");
            try (Statement statement = opened.createStatement()) {
                statement.execute(settings());
            }
            return opened;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public void sql(String statements) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String part : inOwnSql(statements)) {
                statement.execute(part);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** The rows of one or more queries, a line each, as {@link RowText} writes them. */
    public String rows(String queries) {
        StringBuilder text = new StringBuilder();
        try (ScriptReader script = new ScriptReader(new StringReader(queries));
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String query = script.readStatement(); query != null; query = script.readStatement()) {
                if (!query.isBlank() && statement.execute(String.join(";", inOwnSql(query)))) {
                    try (ResultSet rows = statement.getResultSet()) {
                        text.append(RowText.of(rows));
                    }
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        return text.toString();
    }

    /** The names of the tables, in lower case, without partitions and those in which Steelyard keeps its state. */
    public List<String> tables() {
        return rows(tablesQuery())
                .lines()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(name -> !name.matches("steelyard_(state|run).*"))
                .toList();
    }

    /** What each of the test's connections starts with. */
    String settings() {
        return "set time zone 'UTC'";
    }

    /** Statements as tests write them, in pieces that the database takes. Each runs before the next is asked for. */
    Iterable<String> inOwnSql(String statements) {
        return List.of(statements);
    }

    abstract String tablesQuery();

    /** Throws away all that the database holds. */
    abstract void discard();

    void disconnect() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
