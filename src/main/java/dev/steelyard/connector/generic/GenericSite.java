package dev.steelyard.connector.generic;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.JdbcSite;
import dev.steelyard.connector.jdbc.Meter;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.connector.jdbc.ValueReader;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Moved;
import dev.steelyard.site.Progress;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.Site;
import java.sql.ResultSet;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Moves rows through result sets and batched INSERTs. Transactions and failed checks have no portable SQL, so it does those. */
final class GenericSite extends JdbcSite {
    private final Location location;

    GenericSite(Session session, Dialect dialect, String identity, Location location) {
        super(session, dialect, identity, new GenericCatalog(new Metadata(session, dialect), dialect, location));
        this.location = location;
    }

    @Override
    public long execute(String sql) {
        return TransactionControl.carriesOut(sql, session) ? 0 : run(sql);
    }

    @Override
    public Moved read(String query, List<Field> fields, RowSink sink, Progress progress) {
        ValueReader.Chooser chooser = dialect().can(Capability.UNTYPED_COLUMNS)
                ? new UntypedValues(session)
                : (field, jdbcType) -> field.type().kind() == Kind.UUID
                        ? ValueReader.of(
                                ResultSet::getString, (text, to) -> ValueReader.putUuid(UUID.fromString(text), to))
                        : ValueReader.standard(field.type().kind());
        return ValueReader.read(session, query, fields, chooser, new Meter(session, fields, sink, progress));
    }

    @Override
    public Moved load(TableName table, List<Field> fields, Function<RowSink, Moved> source) {
        return inBatches(table, fields, source, insert -> new GenericInsertSink(session, fields, insert, dialect()));
    }

    @Override
    public boolean sharesDatabaseWith(Site other) {
        return other != this
                && other instanceof GenericSite generic
                && generic.location.database().equals(location.database());
    }

    private long run(String sql) {
        return session.plain(statement -> {
            if (!statement.execute(sql)) {
                return (long) Math.max(0, statement.getUpdateCount());
            }
            try (ResultSet result = statement.getResultSet()) {
                FailedChecks.raise(result, session);
            }
            return 0L;
        });
    }
}
