package dev.steelyard.connector;

import static dev.steelyard.connector.TestSites.T;
import static dev.steelyard.connector.TestSites.run;
import static dev.steelyard.connector.TestSites.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.connector.TestSites.Database;
import dev.steelyard.site.Moved;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.Site;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;

@Tag("transport")
class NumberPropertiesTest {
    private final TestSites sites = new TestSites();
    private final Site postgres = sites.fresh(Database.POSTGRESQL);
    private final Site engine = sites.fresh(Database.ENGINE);

    @AfterProperty
    void closeSites() {
        sites.close();
    }

    /** Few different digits, so that groups of zeros and common prefixes are frequent. */
    @Provide
    Arbitrary<BigDecimal> numbers() {
        return Combinators.combine(
                        Arbitraries.of("", "-"),
                        Arbitraries.strings().withChars("0019").ofMinLength(1).ofMaxLength(38),
                        Arbitraries.integers().between(-12, 45))
                .as((sign, digits, scale) -> new BigDecimal(new BigInteger(sign + digits), scale));
    }

    @Property(seed = "1", tries = 300)
    void theServerReadsAndWritesANumericAsItsDigits(@ForAll("numbers") BigDecimal number) {
        assertTravels(number, DataType.NUMERIC, sink -> sink.putDecimal(number));
    }

    @Property(seed = "2", tries = 300)
    void theServerReadsAndWritesAnUnscaledLongAsItsDigits(
            @ForAll long unscaled, @ForAll @IntRange(max = 38) int scale) {
        assertTravels(BigDecimal.valueOf(unscaled, scale), DataType.decimal(38, scale), sink -> sink.putLong(unscaled));
    }

    @Property(seed = "3", tries = 300)
    void orderKeysCompareAsTheirNumbersDo(@ForAll("numbers") BigDecimal first, @ForAll("numbers") BigDecimal other) {
        for (BigDecimal second :
                List.of(other, first.add(other.movePointLeft(60)), first.setScale(50, RoundingMode.UNNECESSARY))) {
            String query =
                    "select case when a < b then -1 when a = b then 0 else 1 end from (select steelyard_order_key('"
                            + first + "') as a, steelyard_order_key('" + second + "') as b)";
            assertThat(values(engine, query, DataType.INTEGER)).containsExactly((long) first.compareTo(second));
        }
    }

    private void assertTravels(BigDecimal number, DataType type, Consumer<RowSink> put) {
        String digits = number.setScale(Math.max(0, number.scale()), RoundingMode.UNNECESSARY)
                .toPlainString();
        run(postgres, "create table if not exists t (n numeric); delete from t");
        postgres.load(T, List.of(new Field("n", type)), sink -> {
            put.accept(sink);
            sink.endRow();
            return new Moved(1, 0);
        });
        assertThat(values(postgres, "select n::text from t", DataType.TEXT)).containsExactly(digits);
        assertThat(values(postgres, "select '" + digits + "'::numeric", type)).containsExactly(new BigDecimal(digits));
    }
}
