package dev.steelyard.connector.mariadb;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.JdbcSite;
import dev.steelyard.connector.jdbc.Meter;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Moved;
import dev.steelyard.site.Progress;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.SiteException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Streams rows out as text, and takes them in by LOAD DATA LOCAL where the server allows that. */
final class MariaDbSite extends JdbcSite {
    /** Strict mode turns the warnings of an INSERT or an UPDATE into errors, but in MariaDB not those of a DELETE. */
    private static final Pattern DELETE = Pattern.compile("(?i)delete\\s++(?!ignore\\b)");

    private final boolean takesFiles;

    MariaDbSite(Session session, Dialect dialect, String identity, boolean mariaDb, boolean takesFiles) {
        super(session, dialect, identity, new MariaDbCatalog(session, dialect, mariaDb));
        this.takesFiles = takesFiles;
    }

    @Override
    public long execute(String sql) {
        long changed = session.execute(sql);
        if (DELETE.matcher(sql).lookingAt()) {
            refuseWarnings();
        }
        return changed;
    }

    @Override
    public Moved read(String query, List<Field> fields, RowSink sink, Progress progress) {
        Moved moved = new ResultStream(session, fields).copy(query, new Meter(session, fields, sink, progress));
        refuseWarnings();
        return moved;
    }

    @Override
    public Moved load(TableName table, List<Field> fields, Function<RowSink, Moved> source) {
        return takesFiles
                ? new LoadDataSink(session, dialect(), spelled(table), fields).fill(source)
                : insert(table, fields, source);
    }

    @Override
    public Moved insert(TableName table, List<Field> fields, Function<RowSink, Moved> source) {
        return new ValuesSink(session, spelled(table) + " (" + columnList(fields) + ")", fields).fill(source);
    }

    @Override
    public void repair() {
        MariaDbRepair repair = new MariaDbRepair(session, dialect(), catalog());
        repair.restoreIndexes();
        if (!catalog().recoversTemporaryTables()) {
            repair.dropStages();
        }
    }

    @Override
    public void close() {
        try {
            if (!catalog().recoversTemporaryTables()) {
                session.execute("rollback"); // A DROP would commit.
                new MariaDbRepair(session, dialect(), catalog()).dropStages();
            }
        } catch (SiteException e) {
            // The connection is lost, and the next run that writes here drops them.
        } finally {
            super.close();
        }
    }

    private void refuseWarnings() {
        session.run(connection -> {
            MariaDbFaults.refuseWarnings(connection);
            return true;
        });
    }
}
