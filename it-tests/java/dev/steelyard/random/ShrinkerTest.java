package dev.steelyard.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.dialect.Dialects;
import dev.steelyard.it.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("random")
class ShrinkerTest {
    @Test
    void aWrongSpellingShrinksToAFewStepsAndAtMostOneRow(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("h2.properties"), "function.is_not_null(any) = {0} is null\n");
        Verdict large;
        Verdict small;
        try (Bench bench = new Bench(new Dialects(folder, null))) {
            large = LongStream.range(0, 2000)
                    .mapToObj(RandomFlow::of)
                    .filter(sample -> sample.layout() == Layout.H2_SAME
                            && sample.steps().size() >= 8
                            && sample.tablesRead().stream()
                                    .allMatch(table -> table.rows().size() >= 4)
                            && sample.flow().matches("(?s).*filter: \"\\(c\\d+ is not null.*"))
                    .map(bench::judge)
                    .filter(verdict -> verdict.fault().isPresent())
                    .findFirst()
                    .orElseThrow();
            small = Shrinker.shrink(bench, large);
        }

        Sample sample = small.sample();
        assertThat(small.fault()).isEqualTo(large.fault());
        assertThat(sample.steps()).as(small.asCase()).hasSizeLessThanOrEqualTo(5);
        assertThat(sample.flow()).contains("is not null");
        assertThat(sample.words("col_\\w+")).as(small.asCase()).hasSizeLessThanOrEqualTo(1);
        assertThat(sample.tablesRead())
                .singleElement()
                .satisfies(table -> assertThat(table.rows()).hasSizeLessThanOrEqualTo(1));
        assertThat(small.asCase()).startsWith("Seed " + sample.seed()).contains("matrix: h2-same/full", sample.flow());
        try (Bench honest = new Bench(Dialects.builtIn())) {
            assertThat(honest.judge(sample).fault())
                    .as("with the right spelling")
                    .isEmpty();
        }
    }
}
