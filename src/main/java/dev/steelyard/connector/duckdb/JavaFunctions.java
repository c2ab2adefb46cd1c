package dev.steelyard.connector.duckdb;

import static org.duckdb.DuckDBColumnType.INTEGER;
import static org.duckdb.DuckDBColumnType.VARCHAR;

import dev.steelyard.connector.jdbc.Session;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** The functions named {@code steelyard_*} in the engine's dialect. Each gives text, or NULL if an argument is NULL. */
final class JavaFunctions {
    private record Definition(String name, Function<Call, String> body, List<DuckDBColumnType> parameters) {}

    /** The arguments of one row. */
    private record Call(DuckDBDataChunkReader chunk, long row) {
        String text(int position) {
            return chunk.vector(position).getString(row);
        }

        BigDecimal number(int position) {
            return Decimals.parse(text(position));
        }

        int integer(int position) {
            return chunk.vector(position).getInt(row);
        }

        boolean hasNull() {
            for (int position = 0; position < chunk.columnCount(); position++) {
                if (chunk.vector(position).isNull(row)) {
                    return true;
                }
            }
            return false;
        }
    }

    private static final List<Definition> DEFINITIONS = List.of(
            numeric("add", call -> call.number(0).add(call.number(1)), VARCHAR, VARCHAR),
            numeric("subtract", call -> call.number(0).subtract(call.number(1)), VARCHAR, VARCHAR),
            numeric("multiply", call -> call.number(0).multiply(call.number(1)), VARCHAR, VARCHAR),
            numeric(
                    "divide",
                    call -> Decimals.divide(call.number(0), call.number(1), call.integer(2)),
                    VARCHAR,
                    VARCHAR,
                    INTEGER),
            numeric("mod", call -> Decimals.mod(call.number(0), call.number(1)), VARCHAR, VARCHAR),
            numeric(
                    "round",
                    call -> Decimals.round(call.number(0), call.integer(1), RoundingMode.valueOf(call.text(2))),
                    VARCHAR,
                    INTEGER,
                    VARCHAR),
            numeric("plain", call -> call.number(0), VARCHAR),
            numeric("trim_scale", call -> call.number(0).stripTrailingZeros(), VARCHAR),
            numeric("to_units", call -> Decimals.toUnits(call.number(0)), VARCHAR),
            numeric("from_units", call -> Decimals.fromUnits(call.number(0), call.integer(1)), VARCHAR, INTEGER),
            textual("order_key", call -> Decimals.orderKey(call.number(0))),
            textual("upper", call -> call.text(0).toUpperCase(Locale.ROOT)),
            textual("lower", call -> call.text(0).toLowerCase(Locale.ROOT)));

    private JavaFunctions() {}

    static void register(Session session) {
        for (Definition definition : DEFINITIONS) {
            session.run(connection -> {
                try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
                    return builder.withName("steelyard_" + definition.name())
                            .withParameters(definition.parameters().toArray(DuckDBColumnType[]::new))
                            .withReturnType(VARCHAR)
                            .withVectorizedFunction((chunk, results) -> apply(definition, chunk, results))
                            .register(connection);
                }
            });
        }
    }

    private static void apply(Definition definition, DuckDBDataChunkReader chunk, DuckDBWritableVector results) {
        for (long row = 0; row < chunk.rowCount(); row++) {
            Call call = new Call(chunk, row);
            if (call.hasNull()) {
                results.setNull(row);
            } else {
                results.setString(row, definition.body().apply(call));
            }
        }
    }

    private static Definition numeric(String name, Function<Call, BigDecimal> body, DuckDBColumnType... parameters) {
        return new Definition(name, body.andThen(BigDecimal::toPlainString), List.of(parameters));
    }

    private static Definition textual(String name, Function<Call, String> body) {
        return new Definition(name, body, List.of(VARCHAR));
    }
}
