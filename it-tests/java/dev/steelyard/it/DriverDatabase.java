package dev.steelyard.it;

import dev.steelyard.diagnostic.Span;
import dev.steelyard.dialect.SqlText;
import dev.steelyard.flow.Classpath;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.StringJoiner;

/** A database that the product, and the test too, reaches only through a driver's jar. */
public record DriverDatabase(String url, Path jar, String user, String password) {
    public static DriverDatabase sqlite(Path file) {
        return new DriverDatabase("jdbc:sqlite:" + file, jarOf(org.sqlite.JDBC.class), "", "");
    }

    public static Path jarOf(Class<?> driver) {
        try {
            return Path.of(
                    driver.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Its entry in connections.yaml, to which more settings may be added. */
    public String connection(String name) {
        return "%s:\n  url: '%s'\n  driver: '%s'\n".formatted(name, url, jar)
                + (user.isEmpty()
                        ? ""
                        : "  user: '%s'\n  password: '%s'\n".formatted(user, password.replace("'", "''")));
    }

    /** Through the product's own class loader: two copies of SQLite in a process would not see each other's locks. */
    public Connection connect() throws SQLException {
        Properties login = new Properties();
        if (!user.isEmpty()) {
            login.put("user", user);
            login.put("password", password);
        }
        for (Driver driver :
                ServiceLoader.load(Driver.class, new Classpath(List.of(jar), Span.COMMAND_LINE).loader())) {
            if (driver.acceptsURL(url)) {
                return driver.connect(url, login);
            }
        }
        throw new SQLException(jar + " has no driver for the URL");
    }

    /** Runs statements, and gives the rows of the queries among them, a line each, as the driver prints them. */
    public String sql(String statements) {
        StringBuilder text = new StringBuilder();
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : SqlText.statements(statements)) {
                if (statement.execute(sql)) {
                    print(statement.getResultSet(), text);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        return text.toString();
    }

    private static void print(ResultSet rows, StringBuilder text) throws SQLException {
        while (rows.next()) {
            StringJoiner line = new StringJoiner("|", "", "\n");
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                line.add(Objects.requireNonNullElse(rows.getString(column), "NULL"));
            }
            text.append(line);
        }
    }
}
