package dev.steelyard.connector.file;

import static java.util.Objects.requireNonNull;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.TableName;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileProblem;
import dev.steelyard.site.FileStore;
import dev.steelyard.site.Moved;
import dev.steelyard.site.ObjectRows;
import dev.steelyard.site.Progress;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has the engine write a Parquet file, from a table that holds the rows in their order. */
record ParquetDraft(DataFile file, List<Field> columns, Site engine) {
    private static final TableName ROWS = new TableName(null, "steelyard_parquet");

    Moved write(@Nullable DataFile earlier, Site from, String query, Progress progress) {
        List<Field> stored =
                EngineTables.numbered(columns.stream().map(Field::type).toList());
        return EngineTables.keepingOrder(engine, () -> {
            EngineTables.create(engine, ROWS, stored);
            Moved moved = from.equals(engine)
                    ? new Moved(engine.execute("insert into " + ROWS + "\n" + query), 0)
                    : engine.pull(from, query, columns, ROWS, stored, progress);
            String rows = earlier == null ? fresh() : after(new ParquetSheet(earlier, engine));
            engine.execute("copy (" + rows + ") to "
                    + engine.dialect().string(file.bytes().toString()).text()
                    + " (format parquet, use_tmp_file false)");
            engine.execute("drop table " + ROWS);
            return moved;
        });
    }

    /** Throws unless the earlier file has each column, in a type that goes with the new rows'. */
    List<Integer> positionsIn(ParquetSheet earlier) {
        List<Integer> positions = Headings.positions(file, earlier.names(), Sheet.namesOf(columns));
        for (int index = 0; index < columns.size(); index++) {
            Field column = columns.get(index);
            DataType stored = earlier.type(positions.get(index));
            boolean digits = column.type().kind() == Kind.NUMERIC && stored.kind() == Kind.TEXT;
            if (!digits
                    && column.type().kind() != Kind.NULL
                    && Inference.common(stored, column.type()).isEmpty()) {
                throw new FileProblem(
                        Code.TYPE_CLASH,
                        file.name(),
                        "has \"" + column.name() + "\" as " + stored + ", and the new rows have " + column.type(),
                        "cast it before the write, or use mode: replace");
            }
        }
        return positions;
    }

    private String fresh() {
        return select(
                IntStream.range(0, columns.size())
                        .mapToObj(index -> cast(
                                FileStore.storedName(index),
                                type(index),
                                columns.get(index).name()))
                        .toList(),
                ROWS.name());
    }

    private String after(ParquetSheet earlier) {
        List<Integer> positions = positionsIn(earlier);
        List<String> old = new ArrayList<>();
        List<String> added = new ArrayList<>();
        for (int position = 0; position < earlier.names().size(); position++) {
            int index = positions.indexOf(position);
            String name = earlier.names().get(position);
            if (index < 0 || columns.get(index).type().kind() == Kind.NULL) {
                old.add(quoted(name));
                added.add("null");
            } else {
                DataType type =
                        Inference.common(earlier.type(position), type(index)).orElse(DataType.TEXT);
                old.add(cast(earlier.value(position), type, name));
                added.add(cast(FileStore.storedName(index), type, name));
            }
        }
        return select(old, earlier.reader()) + " union all " + select(added, ROWS.name());
    }

    /** Parquet has no decimal without a scale, so one takes the scale that its values need. Past 38 digits it is text. */
    private DataType type(int index) {
        DataType type = columns.get(index).type();
        if (type.kind() != Kind.NUMERIC) {
            return type;
        }
        String column = FileStore.storedName(index);
        String parts = "select coalesce(max(length(split_part(ltrim(" + column
                + ", '-'), '.', 1))), 1), coalesce(max(length(split_part(" + column + ", '.', 2))), 0) from " + ROWS;
        List<@Nullable Object> digits = ObjectRows.fetch(
                        engine, parts, Collections.nCopies(2, new Field("digits", DataType.BIGINT)))
                .get(0);
        int scale = ((Long) requireNonNull(digits.get(1))).intValue();
        return DataType.decimal(((Long) requireNonNull(digits.get(0))).intValue() + scale, scale);
    }

    private String cast(String value, DataType type, String name) {
        return "cast(" + value + " as " + engine.dialect().typeName(type) + ") as " + quoted(name);
    }

    private String quoted(String name) {
        return engine.dialect().render(engine.dialect().stored(name));
    }

    private static String select(List<String> values, String from) {
        return "select " + String.join(", ", values) + " from " + from;
    }
}
