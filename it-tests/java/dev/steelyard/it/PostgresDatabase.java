package dev.steelyard.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A database of the shared server. It is emptied and used again, which is far quicker than making another. */
final class PostgresDatabase extends Database {
    private static final Queue<String> EMPTIED = new ConcurrentLinkedQueue<>();

    private final String name;

    private PostgresDatabase(String name) {
        super(PostgresServer.shared().url(name), "postgres");
        this.name = name;
    }

    static Database empty() {
        String name = EMPTIED.poll();
        return new PostgresDatabase(name == null ? PostgresServer.shared().createDatabase() : name);
    }

    @Override
    public Optional<String> runScript(Path file) {
        PostgresServer server = PostgresServer.shared();
        ProcessBuilder psql = new ProcessBuilder(
                server.program("psql").toString(),
                "--no-psqlrc",
                "--host=127.0.0.1",
                "--port=" + server.port(),
                "--username=" + user(),
                "--dbname=" + name,
                "--file=" + file);
        try {
            Process process = psql.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return process.onExit().join().exitValue() == 0 ? Optional.empty() : Optional.of(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    String tablesQuery() {
        return """
                select relname from pg_class c join pg_namespace n on n.oid = relnamespace
                where relkind in ('r', 'p') and not relispartition and nspname !~ '^(pg_|information_schema)'
                """;
    }

    @Override
    void discard() {
        sql("set lock_timeout = '20s';"
                + rows("""
                        select 'drop schema ' || quote_ident(nspname) || ' cascade;' from pg_namespace
                        where nspname !~ '^(pg_|information_schema)'
                        """)
                + "create schema public; grant usage on schema public to public; alter database " + name
                + " reset all");
        disconnect();
        EMPTIED.add(name);
    }
}
