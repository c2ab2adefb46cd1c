package dev.steelyard.connector.jdbc;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.TableName;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.Moved;
import dev.steelyard.site.Progress;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.Site;
import java.sql.PreparedStatement;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A site on one JDBC connection. A subclass adds the transport. */
public abstract class JdbcSite implements Site {
    protected final Session session;
    private final Dialect dialect;
    private final String identity;
    private final Catalog catalog;

    protected JdbcSite(Session session, Dialect dialect, String identity, Catalog catalog) {
        this.session = session;
        this.dialect = dialect;
        this.identity = identity;
        this.catalog = catalog;
    }

    @Override
    public final String name() {
        return session.site();
    }

    @Override
    public final Dialect dialect() {
        return dialect;
    }

    @Override
    public final String identity() {
        return identity;
    }

    @Override
    public final Catalog catalog() {
        return catalog;
    }

    @Override
    public long execute(String sql) {
        return session.execute(sql);
    }

    @Override
    public Moved pull(
            Site from, String query, List<Field> read, TableName table, List<Field> loaded, Progress progress) {
        if (from == this) {
            throw new IllegalArgumentException("one connection cannot read and load at once");
        }
        return Site.super.pull(from, query, read, table, loaded, progress);
    }

    @Override
    public void cancel() {
        session.cancel();
    }

    @Override
    public void close() {
        session.close();
    }

    protected final Moved inBatches(
            TableName table,
            List<Field> fields,
            Function<RowSink, Moved> source,
            Function<PreparedStatement, InsertSink> binder) {
        String sql = "insert into " + spelled(table) + " (" + columnList(fields) + ") values ("
                + String.join(", ", Collections.nCopies(fields.size(), "?")) + ")";
        return session.run(connection -> {
            try (PreparedStatement insert = session.watch(connection.prepareStatement(sql))) {
                InsertSink sink = binder.apply(insert);
                Moved moved = source.apply(sink);
                sink.flush();
                return moved;
            }
        });
    }

    protected final String spelled(TableName table) {
        return dialect.render(dialect.table(table));
    }

    protected final String columnList(List<Field> fields) {
        return fields.stream()
                .map(field -> dialect.render(dialect.stored(field.name())))
                .collect(Collectors.joining(", "));
    }
}
