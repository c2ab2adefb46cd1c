package dev.steelyard.catalog;

import org.jspecify.annotations.Nullable;

/** A table's name exactly as its database stores it. With no schema, the database's own rules find it. */
public record TableName(@Nullable String schema, String name) {
    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
