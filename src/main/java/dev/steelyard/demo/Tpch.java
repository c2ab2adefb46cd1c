package dev.steelyard.demo;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** The TPC-H tables with their primary keys, in SQL that H2, PostgreSQL and MariaDB all take. */
public enum Tpch {
    REGION(TpchTable.REGION, "r_regionkey"),
    NATION(TpchTable.NATION, "n_nationkey"),
    SUPPLIER(TpchTable.SUPPLIER, "s_suppkey"),
    PART(TpchTable.PART, "p_partkey"),
    PARTSUPP(TpchTable.PART_SUPPLIER, "ps_partkey, ps_suppkey"),
    CUSTOMER(TpchTable.CUSTOMER, "c_custkey"),
    ORDERS(TpchTable.ORDERS, "o_orderkey"),
    LINEITEM(TpchTable.LINE_ITEM, "l_orderkey, l_linenumber");

    private static final int BATCH_ROWS = 1_000;

    private final String tableName;
    private final String key;

    Tpch(TpchTable<?> table, String key) {
        this.tableName = table.getTableName();
        this.key = key;
    }

    /** Creates the table and fills it. At scale 1, lineitem has six million rows. */
    public void load(Connection database, double scale) throws SQLException {
        TpchTable<?> table = TpchTable.getTable(tableName);
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + type(column.getType()) + " not null")
                .collect(Collectors.joining(", "));
        try (Statement statement = database.createStatement()) {
            statement.execute("create table " + tableName + " (" + columns + ", primary key (" + key + "))");
        }
        database.setAutoCommit(false);
        fill(database, table, scale);
        database.setAutoCommit(true);
    }

    private <E extends TpchEntity> void fill(Connection database, TpchTable<E> table, double scale)
            throws SQLException {
        List<TpchColumn<E>> columns = table.getColumns();
        String marks = String.join(", ", Collections.nCopies(columns.size(), "?"));
        try (PreparedStatement insert =
                database.prepareStatement("insert into " + tableName + " values (" + marks + ")")) {
            long rows = 0;
            for (E row : table.createGenerator(scale, 1, 1)) {
                for (int index = 0; index < columns.size(); index++) {
                    insert.setObject(index + 1, value(columns.get(index), row));
                }
                insert.addBatch();
                if (++rows % BATCH_ROWS == 0) {
                    insert.executeBatch();
                    database.commit();
                }
            }
            insert.executeBatch();
        }
    }

    private static String type(TpchColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "bigint";
            case INTEGER -> "integer";
            case DATE -> "date";
            case DOUBLE -> "numeric(15, 2)";
            case VARCHAR -> "varchar(" + type.getPrecision().orElseThrow() + ")";
        };
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(row);
            case INTEGER -> column.getInteger(row);
            case DATE -> LocalDate.ofEpochDay(column.getDate(row));
            // The generator offers as doubles what the specification defines as whole cents.
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
            case VARCHAR -> column.getString(row);
        };
    }
}
