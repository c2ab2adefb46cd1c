package dev.steelyard.algebra.expression;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.flow.ParsedExpression;
import dev.steelyard.flow.Text;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.parser.SqlParseException;

/** The names of types, as users write them in casts and declarations. */
public final class TypeNames {
    private static final List<String> SHOWN = List.of(
            "boolean",
            "smallint",
            "integer",
            "bigint",
            "decimal",
            "numeric",
            "real",
            "double",
            "varchar",
            "text",
            "date",
            "time",
            "timestamp",
            "timestamptz",
            "uuid",
            "varbinary");

    private TypeNames() {}

    public static DataType parse(Text written, String subject) {
        return Misuse.at(written.span(), subject, () -> {
            try {
                return of(new ParsedExpression(written).type());
            } catch (SqlParseException e) {
                throw unknown(written.value());
            }
        });
    }

    /** The places of a {@code timestamp(p)} that has fewer than six, which only a cast can ask for. */
    static OptionalInt coarseTimestamp(SqlNode node) {
        return node instanceof SqlDataTypeSpec spec
                        && spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic
                        && basic.getTypeName().getSimple().equals("TIMESTAMP")
                        && basic.getPrecision() >= 0
                        && basic.getPrecision() < 6
                ? OptionalInt.of(basic.getPrecision())
                : OptionalInt.empty();
    }

    static DataType of(SqlNode node) {
        if (!(node instanceof SqlDataTypeSpec spec)
                || !(spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec
                        || spec.getTypeNameSpec() instanceof SqlUserDefinedTypeNameSpec)) {
            throw unknown(node.toString());
        }
        int precision = spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic ? basic.getPrecision() : -1;
        int scale = spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic ? basic.getScale() : -1;
        String name = String.join(".", spec.getTypeName().names).toLowerCase(Locale.ROOT);
        return switch (name) {
            case "boolean", "bool" -> DataType.BOOLEAN;
            case "tinyint", "smallint" -> DataType.of(Kind.SMALLINT);
            case "integer" -> DataType.INTEGER;
            case "bigint" -> DataType.BIGINT;
            case "decimal" -> decimal(precision, Math.max(scale, 0));
            case "real" -> DataType.of(Kind.REAL);
            case "double", "float" -> DataType.DOUBLE;
            case "varchar", "char", "text" -> DataType.text(Math.max(precision, 0));
            case "date" -> DataType.DATE;
            case "time" -> fine(Kind.TIME, precision);
            case "timestamp" -> fine(Kind.TIMESTAMP, precision);
            case "timestamptz", "timestamp_tz", "timestamp_with_local_time_zone" -> fine(Kind.TIMESTAMPTZ, precision);
            case "uuid" -> DataType.of(Kind.UUID);
            case "varbinary", "binary", "bytea" -> DataType.of(Kind.BYTES);
            default -> throw unknown(name);
        };
    }

    private static DataType decimal(int precision, int scale) {
        DataType type = DataType.decimal(precision, scale);
        if (precision >= 0 && type.kind() != Kind.DECIMAL) {
            throw new Misuse(
                    Code.UNKNOWN_TYPE,
                    "uses decimal(" + precision + "," + scale + ")",
                    "a decimal has 1 to 38 digits, and a scale of no more than that; plain numeric has no limit");
        }
        return type;
    }

    private static DataType fine(Kind kind, int precision) {
        if (precision >= 0 && precision != 6) {
            throw new Misuse(
                    Code.UNKNOWN_TYPE,
                    "gives " + kind.label() + " a precision, but time always has microseconds",
                    "leave it out, and cut a fraction off with date_trunc('second', ...)");
        }
        return DataType.of(kind);
    }

    private static Misuse unknown(String name) {
        return new Misuse(
                Code.UNKNOWN_TYPE, "uses the unknown type \"" + name + "\"", Hints.choose(name, SHOWN, "types"));
    }
}
