package dev.steelyard.connector.duckdb;

import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.Site;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.util.List;

/** The engine holds only what a plan puts there, so a flow finds nothing in it. */
final class EngineCatalog implements Catalog {
    static final String SCHEMA = "main";

    @Override
    public List<String> searchPath() {
        return List.of(SCHEMA);
    }

    @Override
    public List<String> schemas() {
        return List.of(SCHEMA);
    }

    @Override
    public List<String> tables(String schema) {
        return List.of();
    }

    @Override
    public Table table(TableName name) {
        throw nothingToRead();
    }

    @Override
    public Rules rules(TableName name) {
        return Rules.NONE;
    }

    @Override
    public List<Column> describe(String query) {
        throw nothingToRead();
    }

    @Override
    public boolean mayCreateIn(String schema) {
        return schema.equals(SCHEMA);
    }

    private static SiteException nothingToRead() {
        return new SiteException(
                Site.ENGINE, Fault.LASTING, "the engine has no tables that a flow can read", null, null);
    }
}
