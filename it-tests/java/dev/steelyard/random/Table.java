package dev.steelyard.random;

import dev.steelyard.it.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The rows of one of the tables that flows read. All have the same columns. */
record Table(String connection, String name, List<List<String>> rows) {
    static final List<Column> COLUMNS = List.of(
            new Column("col_i", "int"),
            new Column("col_j", "int"),
            new Column("col_b", "big"),
            new Column("col_d", "dec"),
            new Column("col_n", "num"),
            new Column("col_f", "dbl"),
            new Column("col_v", "text"),
            new Column("col_w", "text"),
            new Column("col_p", "bool"),
            new Column("col_dt", "date"),
            new Column("col_ts", "ts"));

    static final List<Table> EMPTY = List.of(
            new Table("src", "t", List.of()), new Table("src", "u", List.of()), new Table("dw", "v", List.of()));

    /** Now and then with no rows, or with a column that is all NULL. Whole rows repeat. */
    Table filled(Dice dice) {
        List<Column> blank = dice.oneIn(6) ? dice.some(2, COLUMNS) : List.of();
        List<List<String>> made = new ArrayList<>();
        for (int left = dice.oneIn(20) ? 0 : dice.between(4, 9); left > 0; left--) {
            made.add(
                    !made.isEmpty() && dice.oneIn(6)
                            ? dice.pick(made)
                            : COLUMNS.stream()
                                    .map(column -> blank.contains(column) || dice.oneIn(6)
                                            ? "null"
                                            : dice.pick(Grammar.forms(column.type() + " cell")))
                                    .toList());
        }
        return withRows(made);
    }

    Table withRows(List<List<String>> others) {
        return new Table(connection, name, others);
    }

    String create(Product product, List<Column> columns) {
        return columns.stream()
                .map(column -> column.name() + " " + sqlType(column.type(), product))
                .collect(Collectors.joining(", ", "create table " + name + "(", ");\n"));
    }

    String insert(List<Column> columns) {
        return rows.isEmpty()
                ? ""
                : rows.stream()
                        .map(row -> columns.stream()
                                .map(column -> row.get(COLUMNS.indexOf(column)))
                                .collect(Collectors.joining(", ", "(", ")")))
                        .collect(Collectors.joining(", ", "insert into " + name + " values ", ";\n"));
    }

    private static String sqlType(String type, Product product) {
        return switch (type) {
            case "int" -> "integer";
            case "big" -> "bigint";
            case "dec" -> "numeric(6,2)";
            case "num" -> product == Product.H2 ? "decfloat" : "numeric";
            case "dbl" -> "double precision";
            case "text" -> "varchar(12)";
            case "bool" -> "boolean";
            case "ts" -> "timestamp";
            default -> type;
        };
    }
}
