package dev.steelyard.algebra.expression;

import static java.util.Objects.requireNonNull;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.diagnostic.InvalidFlowException;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Converts between the language's types and Calcite's. Every column is nullable to Calcite. */
public final class Types {
    /** The precision that stands for a decimal with no declared scale. */
    private static final int UNDECLARED = 1000;

    static final RelDataTypeFactory FACTORY = new SqlTypeFactoryImpl(new Limits()) {
        @Override
        public Charset getDefaultCharset() {
            return StandardCharsets.UTF_8;
        }

        @Override
        public @Nullable RelDataType leastRestrictive(List<RelDataType> types) {
            // Lowering has already cast the inputs of a union to one type.
            return createTypeWithNullability(types.get(0), !types.get(0).isStruct());
        }
    };

    /** The type of a column whose expression has a mistake. Whatever uses it is skipped without a second report. */
    public static final RelDataType BROKEN = nullable(FACTORY.createSqlType(SqlTypeName.ANY));

    private static final Map<Kind, SqlTypeName> PLAIN = new EnumMap<>(Map.ofEntries(
            Map.entry(Kind.BOOLEAN, SqlTypeName.BOOLEAN),
            Map.entry(Kind.SMALLINT, SqlTypeName.SMALLINT),
            Map.entry(Kind.INTEGER, SqlTypeName.INTEGER),
            Map.entry(Kind.BIGINT, SqlTypeName.BIGINT),
            Map.entry(Kind.REAL, SqlTypeName.REAL),
            Map.entry(Kind.DOUBLE, SqlTypeName.DOUBLE),
            Map.entry(Kind.DATE, SqlTypeName.DATE),
            Map.entry(Kind.TIME, SqlTypeName.TIME),
            Map.entry(Kind.TIMESTAMP, SqlTypeName.TIMESTAMP),
            Map.entry(Kind.TIMESTAMPTZ, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE),
            Map.entry(Kind.UUID, SqlTypeName.UUID),
            Map.entry(Kind.BYTES, SqlTypeName.VARBINARY),
            Map.entry(Kind.OTHER, SqlTypeName.OTHER),
            Map.entry(Kind.NULL, SqlTypeName.NULL)));

    private static final Map<SqlTypeName, DataType> BY_NAME = PLAIN.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getValue, entry -> DataType.of(entry.getKey())));

    private Types() {}

    public static RelDataType toCalcite(DataType type) {
        return nullable(
                switch (type.kind()) {
                    case DECIMAL -> FACTORY.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
                    case NUMERIC -> FACTORY.createSqlType(SqlTypeName.DECIMAL, UNDECLARED, UNDECLARED / 2);
                    case TEXT ->
                        type.precision() == 0
                                ? FACTORY.createSqlType(SqlTypeName.VARCHAR)
                                : FACTORY.createSqlType(SqlTypeName.VARCHAR, type.precision());
                    case TIME, TIMESTAMP, TIMESTAMPTZ ->
                        FACTORY.createSqlType(requireNonNull(PLAIN.get(type.kind())), 6);
                    case ARRAY -> FACTORY.createArrayType(toCalcite(DataType.TEXT), -1);
                    default -> FACTORY.createSqlType(requireNonNull(PLAIN.get(type.kind())));
                });
    }

    public static DataType of(RexNode expression) {
        return of(expression.getType());
    }

    public static DataType of(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
            case VARCHAR -> DataType.text(Math.max(0, type.getPrecision()));
            case ARRAY -> DataType.of(Kind.ARRAY);
            default -> {
                DataType plain = BY_NAME.get(type.getSqlTypeName());
                if (plain == null) {
                    throw InvalidFlowException.alreadyReported();
                }
                yield plain;
            }
        };
    }

    public static List<DataType> of(List<RexNode> expressions) {
        return expressions.stream().map(Types::of).toList();
    }

    public static Kind kind(RexNode expression) {
        return of(expression).kind();
    }

    public static RelDataType row(List<String> names, List<RelDataType> types) {
        return FACTORY.createStructType(types.stream().map(Types::nullable).toList(), names);
    }

    public static RelDataType nullable(RelDataType type) {
        return FACTORY.createTypeWithNullability(type, true);
    }

    private static final class Limits extends RelDataTypeSystemImpl {
        @Override
        public int getMaxPrecision(SqlTypeName name) {
            return switch (name) {
                case DECIMAL -> UNDECLARED;
                case VARCHAR -> Integer.MAX_VALUE;
                case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> 6;
                default -> super.getMaxPrecision(name);
            };
        }

        @Override
        public int getMaxScale(SqlTypeName name) {
            return name == SqlTypeName.DECIMAL ? UNDECLARED : super.getMaxScale(name);
        }

        @Override
        public RoundingMode roundingMode() {
            return RoundingMode.HALF_UP;
        }
    }
}
