package dev.steelyard.connector.saved;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.PartitionKey;
import dev.steelyard.catalog.QueryEstimate;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.dialect.Dialects;
import dev.steelyard.dialect.Findings;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.Site;
import dev.steelyard.site.UsersQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one database has said. It grows while a catalog is recorded. */
public final class SiteFacts {
    record Schema(boolean mayCreate, List<String> tables) {}

    /** All that can be asked of a table, so that a flow which comes to use it in another way needs no more. */
    record TableFacts(
            Table table,
            Rules rules,
            Optional<String> writeObstacle,
            List<Definition> definitions,
            Optional<PartitionKey> partitionKey) {}

    record Query(List<Column> columns, Optional<QueryEstimate> estimate) {}

    final String dialect;
    final Findings findings;
    final String database;
    final List<String> searchPath;
    final List<String> schemaNames;
    final boolean recoversTemporaryTables;
    final Map<String, Schema> schemas = new TreeMap<>();
    final Map<TableName, TableFacts> tables = new HashMap<>();
    final Map<UsersQuery.Form, Query> queries = new HashMap<>();
    final Map<String, List<@Nullable String>> values = new TreeMap<>();

    /** The names of the other sites that are connections to the same database. */
    final Set<String> neighbours = new TreeSet<>();

    /** Runs begin at their sites in the order of the identities. Those are digests of the logins, so only this is kept. */
    int beginOrder;

    SiteFacts(
            String dialect,
            Findings findings,
            String database,
            List<String> searchPath,
            List<String> schemaNames,
            boolean recoversTemporaryTables) {
        this.dialect = dialect;
        this.findings = findings;
        this.database = database;
        this.searchPath = searchPath;
        this.schemaNames = schemaNames;
        this.recoversTemporaryTables = recoversTemporaryTables;
    }

    static SiteFacts of(Site live) {
        Catalog catalog = live.catalog();
        return new SiteFacts(
                live.dialect().name(),
                live.dialect().findings(),
                live.databaseName(),
                catalog.searchPath(),
                catalog.schemas(),
                catalog.recoversTemporaryTables());
    }

    public Dialect dialect(Dialects dialects) {
        return dialects.again(dialect, findings);
    }
}
