package dev.steelyard.connector;

import static dev.steelyard.connector.TestSites.failureOf;
import static dev.steelyard.connector.TestSites.run;
import static dev.steelyard.connector.TestSites.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.connector.TestSites.Database;
import dev.steelyard.site.ObjectRows;
import dev.steelyard.site.Site;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("transport")
class EngineTest {
    @RegisterExtension
    final TestSites sites = new TestSites();

    private final Site engine = sites.fresh(Database.ENGINE);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            add('1.50', '2e1')                        | 21.50
            subtract('0', '0.00')                     | 0.00
            multiply('1e20', '-1.5')                  | -150000000000000000000.0
            divide('-1', '8', 2)                      | -0.13
            mod('-7', '2.50')                         | -2.00
            round('-0.04', 1, 'HALF_UP')              | 0.0
            round('1250', -2, 'HALF_UP')              | 1300
            round('-1.1', 0, 'FLOOR')                 | -2
            plain('1e-7')                             | 0.0000001
            plain('-0')                               | 0
            trim_scale('100.00')                      | 100
            from_units(steelyard_to_units('-1.5'), 2) | -1.50
            upper('straße i')                         | STRASSE I
            lower('É I')                              | é i
            add(null, '1')                            |
            """)
    void functionsGivePlainDigits(String call, String expected) {
        assertThat(values(engine, "select steelyard_" + call, DataType.TEXT)).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            divide('1', '0.0', 2) | division by zero
            mod('1', '0')         | division by zero
            plain('inf')          | "inf" is not a finite number
            plain('1e999999999')  | a number is out of range
            to_units('1e-101')    | a number with more than 100 places cannot be summed exactly
            """)
    void functionsFailPlainly(String call, String expected) {
        assertThat(failureOf(() -> values(engine, "select steelyard_" + call, DataType.TEXT)))
                .hasMessage(expected);
    }

    @Test
    void aNullAmongOtherRowsGivesNull() {
        assertThat(values(
                        engine,
                        "select steelyard_round(a, b, 'DOWN') from (values (1, '1.25', 1), (2, null, 1), (3, '1', null)) t(n, a, b) order by n",
                        DataType.TEXT))
                .containsExactly("1.2", null, null);
    }

    @Test
    void rowsArriveInTheQuerysOrder() {
        engine.execute("create table t as select n from range(300000) s(n)");
        List<Field> fields = List.of(new Field("n", DataType.BIGINT), new Field("s", DataType.TEXT));
        List<List<Object>> rows = ObjectRows.fetch(engine, "select n, 'x' as n from t order by -t.n -- end", fields);
        assertThat(rows.stream().mapToLong(row -> -(Long) row.get(0)).toArray())
                .hasSize(300_000)
                .isSorted();
    }

    @Test
    void whatSpilledIsRemovedOnClose() {
        Path spill = Path.of((String) values(engine, "select current_setting('temp_directory')", DataType.TEXT)
                .get(0));
        run(
                engine,
                "set memory_limit = '20MB'; set threads = 1; create table t as select md5(cast(n as varchar)) from range(1000000) s(n)");
        assertThat(spill).isNotEmptyDirectory();
        engine.close();
        assertThat(spill).doesNotExist();
    }

    @Test
    void itHasNoTablesForAFlowAndFetchesNoExtensions() {
        engine.execute("create table t (n integer)");
        assertThat(engine.catalog().searchPath()).containsExactly("main");
        assertThat(engine.catalog().tables("main")).isEmpty();
        assertThat(values(
                        engine,
                        "select value from duckdb_settings() where name like 'auto%_known_extensions'",
                        DataType.TEXT))
                .containsExactly("false", "false");
    }
}
