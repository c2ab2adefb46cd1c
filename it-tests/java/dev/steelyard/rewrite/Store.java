package dev.steelyard.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two PostgreSQL databases with the same tables, so that plain SQL in one gives the rows that a flow over both must. */
final class Store implements AutoCloseable {
    static final int ORDERS = 10_000;

    private static final String TABLES = """
            create table orders as select i as id, nullif(i % 1000, 0) as customer, i % 200 as product, i % 5 as qty,
              (i % 97 + 0.25)::numeric(8,2) as amount, repeat(md5(i::text), 4) as note from generate_series(1, 10000) g(i);
            create table customers as select i as cid, 'r' || i % 20 as region, nullif(i % 4, 0) as tier from generate_series(1, 900) g(i);
            create table products as select i as pid, 'k' || i % 50 as kind from generate_series(0, 199) g(i);
            create table tags as select i % 100 as tagged, 't' || i as tag from generate_series(1, 200) g(i);
            create table ledger as select i as entry, i % 7 as book from generate_series(1, 150000) g(i);
            alter table orders add primary key (id);
            alter table customers add primary key (cid);
            alter table products add primary key (pid);
            analyze
            """;

    private final Workspace workspace = new Workspace(Layout.SPLIT);
    private int flows;

    Store() {
        workspace.databases().forEach(database -> database.sql(TABLES));
    }

    /**
     * Sets the flow, whose steps are the lines, and which starts with nothing learnt. {@code ID = src.TABLE} is a read, and
     * {@code > TABLE} a write. The last step's rows go to the table {@code answer}. Lines may also end in a semicolon.
     */
    Store flow(String steps, String... settings) {
        workspace
                .environment()
                .put("STEELYARD_HOME", workspace.path("home" + flows++).toString());
        workspace.dw().sql("drop table if exists answer, other");
        workspace.flow((steps.replace(";", "\n") + "\n> answer")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip()
                        .replaceFirst("^(\\w+) = (\\w+)\\.(\\w+)", "id: $1, read: {connection: $2, table: $3}")
                        .replaceFirst("(?<=^|, )> (\\w+)", "write: {connection: dw, table: $1, create: true}"))
                .collect(Collectors.joining("}\n- {", String.join("\n", settings) + "\nsteps:\n- {", "}\n")));
        return this;
    }

    Result command(String name, String... options) {
        return workspace.command(name, options);
    }

    /** The text of explain, on one line. */
    String explain() {
        return command("explain").exits(0).out().replaceAll("\\s+", " ");
    }

    /** Runs the flow, and checks its rows against the query's. */
    Result gives(String plain, String... options) {
        Result run = command(
                        "run",
                        Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new))
                .exits(0);
        holds("answer", plain);
        return run;
    }

    void holds(String table, String plain) {
        assertThat(rows("select * from " + table)).isEqualTo(rows(plain));
    }

    @Override
    public void close() {
        workspace.close();
    }

    private List<String> rows(String query) {
        return workspace.dw().rows(query).lines().sorted().toList();
    }
}
