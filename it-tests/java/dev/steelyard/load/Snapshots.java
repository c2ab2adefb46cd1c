package dev.steelyard.load;

import dev.steelyard.it.Product;

/** Queries that describe every definition in a database, to compare before and after a load. */
final class Snapshots {
    private static final String POSTGRESQL = """
            select relname, relkind, relpersistence, relacl::text, relowner::regrole::text, reloptions::text,
              reltablespace, relreplident, relrowsecurity, obj_description(c.oid), pg_get_expr(relpartbound, c.oid),
              (select inhparent::regclass::text from pg_inherits where inhrelid = c.oid),
              (select string_agg(concat_ws(' ', attname, attnotnull, attstattarget, attacl, col_description(c.oid, attnum)),
                ',' order by attnum) from pg_attribute where attrelid = c.oid and attnum > 0),
              pg_get_indexdef(indexrelid), indisvalid, indisclustered, indisreplident
            from pg_class c left join pg_index on indexrelid = c.oid
            where relnamespace = 'public'::regnamespace order by 1;
            select conrelid::regclass::text, conname, pg_get_constraintdef(oid), convalidated, conislocal, coninhcount,
              obj_description(oid)
            from pg_constraint where connamespace = 'public'::regnamespace order by 1, 2
            """;

    private static final String H2 = """
            select table_name, index_name, index_type_name, remarks from information_schema.indexes
            where table_name not like 'STEELYARD_STATE%' order by 1, 2;
            select table_name, constraint_name, remarks from information_schema.table_constraints
            where table_name not like 'STEELYARD_STATE%' order by 1, 2;
            select check_clause from information_schema.check_constraints order by 1
            """;

    private static final String MARIADB = """
            select table_name, index_name, column_name, index_comment from information_schema.statistics
            where table_schema = database() and table_name not like 'steelyard_state%' order by 1, 2, seq_in_index;
            select table_name, constraint_name from information_schema.table_constraints
            where table_schema = database() and table_name not like 'steelyard_state%' order by 1, 2
            """;

    private Snapshots() {}

    static String definitions(Product product) {
        return switch (product) {
            case POSTGRESQL -> POSTGRESQL;
            case H2 -> H2;
            case MARIADB -> MARIADB;
        };
    }
}
