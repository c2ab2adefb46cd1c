package dev.steelyard.cli;

import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;

/** The small database that the command-line tests share. */
final class Shop {
    static final String READ = "steps:\n  - read: {connection: src, table: orders}\n";
    static final String WRITE = "  - write: {connection: dw, table: result, create: true, mode: replace}\n";

    private Shop() {}

    static Workspace open() {
        Workspace workspace = new Workspace(Layout.SAME).flow(READ + WRITE);
        workspace.src().sql("""
                create table orders (id int primary key, amount numeric(6, 2), placed date, note varchar(20));
                insert into orders select i, i * 1.5, date '2024-01-01' + i, 'note ' || i
                from generate_series(1, 600) g(i)
                """);
        return workspace;
    }
}
