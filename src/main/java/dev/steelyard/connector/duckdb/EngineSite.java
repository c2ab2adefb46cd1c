package dev.steelyard.connector.duckdb;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.JdbcSite;
import dev.steelyard.connector.jdbc.Meter;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.connector.jdbc.ValueReader;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Moved;
import dev.steelyard.site.Progress;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.UserMethod;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Moves rows into DuckDB with its appender, and out of it as a streamed result. */
final class EngineSite extends JdbcSite {
    private final SpillFolder spill;

    EngineSite(Session session, Dialect dialect, SpillFolder spill) {
        super(session, dialect, ENGINE + ":" + spill.path().getFileName(), new EngineCatalog());
        this.spill = spill;
    }

    void define(UserMethod method) {
        new UserRoutine(method).register(session);
    }

    @Override
    public Moved read(String query, List<Field> fields, RowSink sink, Progress progress) {
        Meter meter = new Meter(session, fields, sink, progress);
        String encoded = EngineValues.withTextAsBytes(query, fields);
        return withRealError(
                encoded, () -> ValueReader.read(session, encoded, fields, new EngineValues(session), meter));
    }

    @Override
    public long execute(String sql) {
        return withRealError(sql, () -> session.execute(sql));
    }

    @Override
    public Moved load(TableName table, List<Field> fields, Function<RowSink, Moved> source) {
        List<AppenderSink.Slot> slots = slots(table);
        if (slots.stream()
                .map(AppenderSink.Slot::name)
                .toList()
                .equals(fields.stream().map(Field::name).toList())) {
            return append(table, fields, slots, source);
        }
        // The appender fills every column, in the table's order.
        TableName passage = new TableName(null, "steelyard_" + UUID.randomUUID());
        String columns = columnList(fields);
        execute("create table " + spelled(passage) + " as select " + columns + " from " + spelled(table) + " limit 0");
        Moved moved = append(passage, fields, slots(passage), source);
        execute("insert into " + spelled(table) + " (" + columns + ") select * from " + spelled(passage));
        execute("drop table " + spelled(passage));
        return moved;
    }

    @Override
    public void close() {
        super.close();
        spill.delete();
    }

    /**
     * When a streamed query fails before its first row is read, the driver loses the reason. Run again without
     * streaming, the query gets no further than it did, and says why.
     */
    private <T> T withRealError(String sql, Supplier<T> work) {
        try {
            return despiteOptimizer(work);
        } catch (SiteException e) {
            if (e.site().equals(ENGINE) && e.getMessage().equals("Invalid result set")) {
                session.stopIfCancelled();
                session.execute("set jdbc_stream_results = false");
                try {
                    session.execute(sql);
                } finally {
                    session.execute("set jdbc_stream_results = true");
                }
            }
            throw e;
        }
    }

    /**
     * DuckDB cannot plan some comparisons that its statistics prove false, such as {@code split_part(x, 'a', 1) < ''} where
     * x is always NULL. No row has moved by then, so the statement is planned again without that pass, which others need
     * for their speed.
     */
    private <T> T despiteOptimizer(Supplier<T> work) {
        try {
            return work.get();
        } catch (SiteException e) {
            if (!e.site().equals(ENGINE) || !e.getMessage().startsWith("BindBuiltinScalarFunction")) {
                throw e;
            }
            session.execute("set disabled_optimizers = 'statistics_propagation'");
            try {
                return work.get();
            } finally {
                session.execute("reset disabled_optimizers");
            }
        }
    }

    private Moved append(
            TableName table, List<Field> fields, List<AppenderSink.Slot> slots, Function<RowSink, Moved> source) {
        String schema = Objects.requireNonNullElse(table.schema(), EngineCatalog.SCHEMA);
        return session.run(connection -> {
            try (DuckDBAppender appender =
                    connection.unwrap(DuckDBConnection.class).createAppender(schema, table.name())) {
                Moved moved = source.apply(new AppenderSink(session, fields, slots, appender));
                appender.flush(); // Closing flushes too, but hides a failure.
                return moved;
            }
        });
    }

    private List<AppenderSink.Slot> slots(TableName table) {
        return session.plain(statement -> {
            try (ResultSet empty = statement.executeQuery("select * from " + spelled(table) + " limit 0")) {
                ResultSetMetaData columns = empty.getMetaData();
                List<AppenderSink.Slot> slots = new ArrayList<>();
                for (int index = 1; index <= columns.getColumnCount(); index++) {
                    slots.add(new AppenderSink.Slot(
                            columns.getColumnLabel(index),
                            columns.getColumnType(index),
                            columns.getPrecision(index),
                            columns.getScale(index)));
                }
                return slots;
            }
        });
    }
}
