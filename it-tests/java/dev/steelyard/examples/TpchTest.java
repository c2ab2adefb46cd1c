package dev.steelyard.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.steelyard.demo.Tpch;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Result;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The flows in examples/tpch give the answers that were published with the data generator. */
@Tag("tpch")
class TpchTest {
    private static final double PUBLISHED_SCALE = 0.01;
    private static final Map<Layout, Workspace> LOADED = new EnumMap<>(Layout.class);

    /** A table has no order, so its rows are read in that of the query. */
    private static final List<Query> QUERIES = List.of(
            new Query("q1", "pricing_summary", "1, 2"),
            new Query("q3", "shipping_priority", "2 desc, 3"),
            new Query("q5", "local_supplier_volume", "2 desc"),
            new Query("q6", "revenue_change", "1"),
            new Query("q10", "returned_items", "3 desc"),
            new Query("q12", "shipping_modes", "1"));

    record Query(String name, String table, String order) {}

    @BeforeAll
    static void load() throws SQLException {
        for (Layout layout : List.of(Layout.SAME, Layout.H2_SAME)) {
            Workspace workspace = new Workspace(layout);
            LOADED.put(layout, workspace);
            try (Connection connection = workspace.dw().connect()) {
                for (Tpch table : Tpch.values()) {
                    table.load(connection, PUBLISHED_SCALE);
                }
            }
            workspace.dw().sql("analyze");
            workspace.environment().put("TPCH_URL", workspace.dw().url());
            workspace.environment().put("TPCH_USER", workspace.dw().user());
        }
    }

    @AfterAll
    static void discard() {
        LOADED.values().forEach(Workspace::close);
    }

    static Stream<Arguments> runs() {
        return LOADED.keySet().stream()
                .flatMap(layout -> QUERIES.stream()
                        .flatMap(
                                query -> Arrays.stream(PlanKind.values()).map(plan -> arguments(layout, query, plan))));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void givesThePublishedAnswer(Layout layout, Query query, PlanKind plan) throws IOException {
        Workspace workspace = LOADED.get(layout);
        workspace.dw().sql("drop table if exists " + query.table());

        Result run = workspace
                .steelyard("run", "examples/tpch/" + query.name() + ".yaml", "--plan", plan.label(), "--json")
                .exits(0);

        List<List<String>> published = cells(Resources.toString(
                Resources.getResource("io/trino/tpch/queries/" + query.name() + ".result"), StandardCharsets.UTF_8));
        List<List<String>> rows =
                cells(workspace.dw().rows("select * from " + query.table() + " order by " + query.order()));
        assertThat(rows).isNotEmpty().hasSameSizeAs(published);
        for (int row = 0; row < rows.size(); row++) {
            assertThat(rows.get(row)).zipSatisfy(published.get(row), TpchTest::assertSameValue);
        }
        if (plan == PlanKind.FULL) {
            assertThat(run.json().get("transfers")).isEmpty();
        }
        if (plan == PlanKind.ENGINE) {
            assertThat(run.rowsMoved()).isGreaterThan(60_000);
        }
    }

    private static List<List<String>> cells(String text) {
        return text.lines()
                .filter(line -> !line.startsWith("--"))
                .map(Splitter.on('|').omitEmptyStrings().trimResults()::splitToList)
                .toList();
    }

    /** Numbers count to the lesser of their two precisions. */
    private static void assertSameValue(String found, String published) {
        if (!published.matches("-?\\d+(\\.\\d+)?")) {
            assertThat(found).isEqualTo(published);
            return;
        }
        BigDecimal ours = new BigDecimal(found);
        BigDecimal theirs = new BigDecimal(published);
        int scale = Math.min(ours.scale(), theirs.scale());
        assertThat(ours.setScale(scale, RoundingMode.HALF_UP)).isEqualTo(theirs.setScale(scale, RoundingMode.HALF_UP));
    }
}
