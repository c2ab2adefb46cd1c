package dev.steelyard.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.cli.Main;
import dev.steelyard.connector.saved.Snapshot;
import dev.steelyard.it.Result;
import dev.steelyard.site.Catalog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Format 1 is released, so its fixture never changes. No database is started here. */
@Tag("catalog")
class CatalogFormatTest {
    private static final Path FORMAT_1 = Path.of("it-tests/fixtures/catalog-format-1.json");

    @TempDir
    Path folder;

    @Test
    void format1StillCompiles() {
        assertThat(compile(FORMAT_1).exits(0).out()).contains("rates.csv", "from public.orders", "public.sales");
    }

    @Test
    void nothingIsLostBetweenReadingAndWriting() throws IOException {
        assertThat(Snapshot.read(FORMAT_1).json(true)).isEqualTo(Files.readString(FORMAT_1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "format": 1          | "format": 2, "new": 1 | UNSUPPORTED: the catalog has format 2
            "format": 1          | "format": "one"       | format should be a number
            steelyard-catalog    | other                 | is not a saved catalog
            (?s)^.*              |                       | is not a saved catalog
            (?s)"tables".*       |                       | is cut short
            "kind"               | <<<<<<< HEAD          | catalog.json:2:3: BAD_CATALOG: the catalog is not JSON
            "not_null"           | "notnull"             | .notnull is not a key
            "type": "bigint"     | "type": "big"         | sites.dw.tables[0].columns[0].type is none of
            "form": "\\w+",      |                       | sites.dw.tables[0].form is missing
            "site": "dw"         | "site": "gone"        | connections.dw.site is none of [dw, src]
            "range": "day"       | "range": "month"      | partition_key.range is none of
            "postgresql"         | "postgres"            | BAD_DIALECT
            """)
    void aDamagedFileIsRefusedWithThePlace(String pattern, String replacement, String words) throws IOException {
        String text = Files.readString(FORMAT_1).replaceFirst(pattern, replacement == null ? "" : replacement);

        assertThat(compile(Files.writeString(folder.resolve("catalog.json"), text))
                        .exits(2)
                        .err())
                .contains(words);
    }

    @Test
    void aMissingFileIsNamed() {
        assertThat(compile(folder.resolve("none.json")).exits(2).err()).contains("none.json: UNREADABLE_FILE");
    }

    /** A question that was left to its default would be answered one way online and another way offline. */
    @Test
    void aSavedCatalogAnswersEveryQuestion() throws ClassNotFoundException {
        assertThat(signatures(Class.forName("dev.steelyard.connector.saved.FactsCatalog")))
                .containsAll(signatures(Catalog.class));
    }

    private static List<String> signatures(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .filter(method -> !method.isSynthetic())
                .map((Method method) -> method.getName() + Arrays.toString(method.getParameterTypes()))
                .toList();
    }

    private static Result compile(Path catalog) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.execute(
                Map.of(),
                new PrintWriter(out),
                new PrintWriter(err),
                "compile",
                "it-tests/fixtures/catalog-format-1.yaml",
                "--catalog",
                catalog.toString());
        return new Result(status, out.toString(), err.toString());
    }
}
