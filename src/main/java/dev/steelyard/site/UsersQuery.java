package dev.steelyard.site;

import dev.steelyard.catalog.DataType;
import java.util.Map;

/**
 * A query in a database's own SQL.
 *
 * @param sql with its parameters filled in
 * @param form what stays the same whatever their values
 */
public record UsersQuery(String sql, Form form) {
    /**
     * A query apart from its parameters' values.
     *
     * @param scripted whether a parameter's value is left for a script to read
     */
    public record Form(String written, Map<String, DataType> parameters, boolean scripted) {}
}
