package dev.steelyard.random;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.steelyard.dialect.Dialects;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plans agree on flows that nobody thought of. it-tests/random/README.md tells how to run more of them. */
@Tag("random")
class RandomFlowsTest {
    private static final String SEEDS = System.getProperty("flows", "0-59");
    private static final boolean SHRINKS = Boolean.parseBoolean(System.getProperty("flows.shrink", "true"));

    @Test
    void everyPlanGivesTheSameRows() {
        Tally tally = new Tally();
        try (Bench bench = new Bench(Dialects.builtIn().with(Bench.SLOW_LINK))) {
            for (List<Long> family : families()) {
                for (Verdict verdict :
                        bench.judge(family.stream().map(RandomFlow::of).toList())) {
                    tally.add(verdict);
                    verdict.fault().ifPresent(fault -> {
                        System.out.println("seed " + verdict.sample().seed() + " on "
                                + verdict.sample().layout().label() + ": " + fault);
                        System.out.println((SHRINKS ? Shrinker.shrink(bench, verdict) : verdict).asCase());
                    });
                    if (tally.flows % 100 == 0) {
                        System.out.println(tally);
                    }
                }
            }
        }
        System.out.println(tally);
        assertThat(tally.faulty)
                .as("the seeds with a fault, whose cases are printed above")
                .isEmpty();
        // The shares of a few chosen seeds say nothing.
        if (tally.flows >= 50) {
            assertThat(tally.withRows).as("the flows that gave rows").isGreaterThan(tally.flows / 2);
            assertThat(tally.pushed).as("the steps that were pushed").isGreaterThan(tally.steps / 2);
            assertThat(tally.kindsPushed).contains("filter", "derive", "join", "lookup", "aggregate", "sql");
        }
    }

    private static Collection<List<Long>> families() {
        return seeds().boxed()
                .collect(Collectors.groupingBy(seed -> seed / RandomFlow.FAMILY, TreeMap::new, Collectors.toList()))
                .values();
    }

    private static LongStream seeds() {
        return Splitter.on(',').splitToStream(SEEDS).flatMapToLong(range -> {
            List<String> ends = Splitter.on('-').splitToList(range);
            return LongStream.rangeClosed(Long.parseLong(ends.get(0)), Long.parseLong(Iterables.getLast(ends)));
        });
    }
}
