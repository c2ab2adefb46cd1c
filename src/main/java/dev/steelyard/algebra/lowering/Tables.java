package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.expression.Constants;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Text;
import dev.steelyard.site.Site;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a table by the name that a user wrote. */
public final class Tables {
    private final Site site;
    private final String written;
    private final List<String> schemas;
    private final Name name;

    Tables(Site site, Text table, Constants constants) {
        this.site = site;
        this.written = Parameters.inName(table, constants);
        List<Name> path = Name.path(written, table.span());
        if (path.isEmpty() || path.size() > 2) {
            throw new Misuse(
                    Code.UNKNOWN_TABLE,
                    "names the table \"" + written + "\"",
                    "write TABLE or SCHEMA.TABLE; a name with a dot goes in double quotes");
        }
        this.name = path.get(path.size() - 1);
        this.schemas = path.size() == 2
                ? List.of(schema(site, path.get(0)))
                : site.catalog().searchPath();
    }

    public static String schema(Site site, Name name) {
        List<String> schemas = site.catalog().schemas();
        return Columns.lookUp(schemas, name)
                .map(schemas::get)
                .orElseThrow(() -> new Misuse(
                        Code.UNKNOWN_TABLE,
                        "names the schema \"" + name.text() + "\", which " + site.name() + " does not have",
                        Hints.choose(name.text(), schemas, "schemas")));
    }

    /** The name that a database gives to a new table or column: folded to its own case unless it is quoted or mixed. */
    static String folded(String name, boolean exact, Dialect dialect) {
        if (name.getBytes(StandardCharsets.UTF_8).length > dialect.maxNameBytes()) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "would create \"" + name + "\", a name that is too long for " + dialect.title(),
                    null);
        }
        return !exact && name.matches("[a-z_][a-z0-9_]*|[A-Z_][A-Z0-9_]*") ? dialect.fold(name) : name;
    }

    Optional<Table> find() {
        for (String schema : schemas) {
            List<String> tables = site.catalog().tables(schema);
            Optional<Integer> found = Columns.lookUp(tables, name);
            if (found.isPresent()) {
                return Optional.of(site.catalog().table(new TableName(schema, tables.get(found.get()))));
            }
        }
        return Optional.empty();
    }

    TableName toCreate() {
        if (schemas.isEmpty()) {
            throw new Misuse(
                    Code.UNKNOWN_TABLE, "has no schema to create \"" + written + "\" in", "write SCHEMA.TABLE");
        }
        return new TableName(schemas.get(0), folded(name.text(), name.exact(), site.dialect()));
    }

    /** The mistake of naming a table that is not there. The advice is given if no table has a similar name. */
    Misuse missing(@Nullable String advice) {
        List<String> here = schemas.stream()
                .flatMap(schema -> site.catalog().tables(schema).stream())
                .toList();
        Optional<String> elsewhere = site.catalog().listedSchemas().stream()
                .flatMap(schema -> site.catalog().tables(schema).stream()
                        .filter(name::matches)
                        .map(table -> schema + "." + table))
                .findFirst();
        return new Misuse(
                Code.UNKNOWN_TABLE,
                "names the table \"" + written + "\", which " + site.name() + " does not have",
                elsewhere
                        .or(() -> Hints.closest(name.text(), here))
                        .map(close -> "did you mean \"" + close + "\"?")
                        .orElse(advice != null ? advice : Hints.list(here, "tables")));
    }
}
