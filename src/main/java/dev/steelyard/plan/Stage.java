package dev.steelyard.plan;

import static java.util.Objects.requireNonNull;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.TableName;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Map;

/** A staging table, which holds some columns of a node's rows under fresh names. */
record Stage(Site site, TableName table, Map<Integer, Field> fields) {
    String name() {
        return site.dialect().render(site.dialect().table(table));
    }

    /** A table needs a column even if only its rows are counted. */
    List<Field> columns() {
        return fields.isEmpty() ? List.of(new Field("one", DataType.INTEGER)) : List.copyOf(fields.values());
    }

    String column(int index) {
        return requireNonNull(fields.get(index)).name();
    }

    /** The columns by the names that the database stores. */
    List<Field> storedColumns() {
        return columns().stream()
                .map(field -> new Field(site.dialect().fold(field.name()), field.type()))
                .toList();
    }
}
