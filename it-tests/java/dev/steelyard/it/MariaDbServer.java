package dev.steelyard.it;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A throwaway MariaDB server on a loopback port, which lasts as long as the JVM. The user root needs no password. As in
 * Debian's own set-up, the default collation ignores case and trailing spaces; the zone is not UTC. If MYSQL_BIN
 * names the folder of mysqld, MySQL stands in for it.
 */
public final class MariaDbServer {
    private static final String MYSQL_BIN = Strings.nullToEmpty(System.getenv("MYSQL_BIN"));
    private static final Supplier<MariaDbServer> SHARED = Suppliers.memoize(MariaDbServer::start);

    private final Path folder = Files.createTempDirectory("steelyard-mariadb-");
    private final Path log = folder.resolve("server.log");
    private final AtomicInteger databases = new AtomicInteger();
    private final int port = PostgresServer.freePort();
    private final Process process;

    private MariaDbServer() throws IOException {
        Process install = MYSQL_BIN.isEmpty()
                ? launch(
                        "mariadb-install-db",
                        "--auth-root-authentication-method=normal",
                        "--skip-test-db",
                        "--skip-name-resolve")
                : launch("mysqld", "--initialize-insecure");
        if (install.onExit().join().exitValue() != 0) {
            throw new IOException(Files.readString(log));
        }
        process = launch(
                MYSQL_BIN.isEmpty() ? "mariadbd" : "mysqld",
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--tmpdir=" + folder,
                "--skip-log-bin",
                "--loose-mysqlx=off",
                "--character-set-server=utf8mb4",
                "--default-time-zone=+05:30",
                "--innodb-flush-log-at-trx-commit=0",
                "--loose-debug-no-sync");
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    }

    public static MariaDbServer shared() {
        return SHARED.get();
    }

    /** Makes an empty database, and gives its name. */
    public String createDatabase() {
        String name = "test_" + databases.incrementAndGet();
        sql("create database " + name);
        return name;
    }

    /** A JDBC URL that names no user. */
    public String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + database;
    }

    public int port() {
        return port;
    }

    /** Runs one statement as root. */
    public void sql(String sql) {
        try (Connection connection = DriverManager.getConnection(url(""), "root", "");
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** One of the server's programs, from the folder that MARIADB_BIN names or else the usual places. */
    static Path program(String name) {
        String folders = String.join(
                File.pathSeparator,
                MYSQL_BIN,
                Strings.nullToEmpty(System.getenv("MARIADB_BIN")),
                Strings.nullToEmpty(System.getenv("PATH")),
                "/usr/sbin");
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(folders)
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("there is no " + name + "; install mariadb-server"));
    }

    private static MariaDbServer start() {
        try {
            MariaDbServer server = new MariaDbServer();
            server.awaitConnections();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void awaitConnections() throws IOException {
        for (int attempt = 0; process.isAlive() && attempt < 1200; attempt++) {
            try {
                sql("do 0");
                return;
            } catch (IllegalStateException notYet) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            }
        }
        throw new IOException("the server did not start:\n" + Files.readString(log));
    }

    /** The server runs as root only if it is told to. */
    private Process launch(String name, String... options) throws IOException {
        List<String> command = Stream.of(
                        Stream.of(
                                program(name).toString(),
                                "--no-defaults",
                                "--datadir=" + folder.resolve("data"),
                                "--loose-innodb-log-file-size=32M",
                                "--innodb-file-per-table=0"),
                        Stream.of("--user=root")
                                .filter(option ->
                                        System.getProperty("user.name").equals("root")),
                        Stream.of(options))
                .flatMap(part -> part)
                .toList();
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    private void remove() {
        process.destroyForcibly().onExit().join();
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
