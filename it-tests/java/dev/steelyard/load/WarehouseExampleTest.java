package dev.steelyard.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("load")
class WarehouseExampleTest {
    private static final Path EXAMPLE = Path.of("examples", "warehouse");
    private static final String FACTS = """
            select f.sale_id, c.city, c.version, p.list_price, f.region, f.amount_eur
            from fact_sale f
            join dim_customer c on c.customer_key = f.customer_key
            join dim_product p on p.product_key = f.product_key
            order by 1
            """;

    @ParameterizedTest
    @EnumSource(names = {"SAME", "SPLIT", "H2_SAME"})
    void rehearsesWithoutATraceAndThenLoads(Layout layout) throws IOException {
        try (Workspace workspace = new Workspace(layout).flow(Files.readString(EXAMPLE.resolve("sales.yaml")))) {
            workspace.write(
                    "connections.yaml",
                    Files.readString(workspace.path("connections.yaml")).replace("src:", "shop:"));
            workspace.src().sql(Files.readString(EXAMPLE.resolve("shop.sql")));
            workspace.dw().sql(Files.readString(EXAMPLE.resolve("warehouse.sql")));

            assertThat(workspace
                            .command("compare", "--plans", "engine,source,target,full,balanced")
                            .exits(0)
                            .out())
                    .contains("agree");
            JsonNode preview = workspace
                    .command("preview", "--step", "product_version", "--json")
                    .exits(0)
                    .json();
            assertThat(preview)
                    .hasSize(5)
                    .allMatch(row -> row.hasNonNull("product_key") || row.hasNonNull("PRODUCT_KEY"));
            assertThat(workspace.dw().rows("select count(*) from dim_customer")).isEqualTo("0\n");

            long moved = workspace
                    .command("run", "--plan", "full", "--json")
                    .exits(0)
                    .rowsMoved();
            assertThat(moved == 0).as("whether no row left its database").isEqualTo(layout.isOneDatabase());
            assertThat(workspace.dw().rows("select min(customer_key) from dim_customer where customer_key > 0"))
                    .as("the first surrogate, which a rehearsal must not use up")
                    .isEqualTo("1\n");
            assertThat(workspace.dw().rows(FACTS)).isEqualTo("""
                    1|Oslo|1|20.00|north|40.00
                    2|Rome|1|5.00|south|13.50
                    3|Bergen|2|22.00|north|22.00
                    4|Oslo|3|22.00|south|39.60
                    5|Rome|1|5.00|north|5.00
                    """);

            assertThat(workspace
                            .command("run", "--plan", "engine", "--json")
                            .exits(0)
                            .json()
                            .get("writes"))
                    .hasSize(3)
                    .allMatch(write ->
                            write.get("inserted").asInt() + write.get("updated").asInt() == 0);
        }
    }
}
