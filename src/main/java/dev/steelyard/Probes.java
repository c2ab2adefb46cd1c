package dev.steelyard;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.expression.Constants;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.lowering.Answers;
import dev.steelyard.algebra.lowering.Lowering;
import dev.steelyard.algebra.lowering.Parameters;
import dev.steelyard.algebra.lowering.Surroundings;
import dev.steelyard.connector.file.LocalFiles;
import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.dialect.Cost;
import dev.steelyard.flow.Flow;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.Optimize;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.flow.Reshaping;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Text;
import dev.steelyard.place.Placement;
import dev.steelyard.place.Placer;
import dev.steelyard.place.Rates;
import dev.steelyard.plan.Plan;
import dev.steelyard.plan.Planner;
import dev.steelyard.plan.Settings;
import dev.steelyard.plan.Task;
import dev.steelyard.run.Listener;
import dev.steelyard.run.RunFailure;
import dev.steelyard.run.Runner;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.Site;
import dev.steelyard.site.SiteException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Times small flows at one site, over rows that the site makes for itself: {@code numbers} has as many as it takes to give a
 * time worth reading, and {@code few} has {@link #FEW}. A flow that the site cannot run, or its user may not, has no time.
 */
record Probes(Flow flow, OpenSites sites, Site engine, Site site) {
    static final int FEW = 100;

    private static final int LEAST_ROWS = 200;
    private static final int MOST_ROWS = 4_000_000;
    private static final long ENOUGH_NS = 200_000_000;
    private static final Span SPAN = Span.COMMAND_LINE;

    /** The nanoseconds for each row of a query, whose result comes to this process. */
    OptionalDouble perRow(String query) {
        return time(rows -> List.of(
                series("numbers", rows, site), series("few", FEW, site), sql("result", query, site, "numbers", "few")));
    }

    /** The same for rows that the engine makes and the site takes in as {@code made}. The engine takes them from itself by no transfer. */
    OptionalDouble staged(String rows, String use) {
        return site.equals(engine)
                ? OptionalDouble.empty()
                : time(count -> List.of(
                        series("numbers", count, engine),
                        sql("made", rows, engine, "numbers"),
                        sql("result", use, site, "made")));
    }

    /** The same for rows that the site stores as {@code made}, and uses so many times. */
    OptionalDouble stored(String rows, String use, int times) {
        return time(count -> List.of(
                series("numbers", count, site),
                sql("made", rows, site, "numbers"),
                sql(
                        "result",
                        IntStream.range(0, times)
                                .mapToObj(each -> use + " where n <> -" + (each + 1))
                                .collect(Collectors.joining(" union all ")),
                        site,
                        "made")));
    }

    /** The smallest run is subtracted, which leaves out what does not grow with the rows. */
    private OptionalDouble time(IntFunction<List<Step>> steps) {
        try {
            long fixed = Math.min(run(steps.apply(1)), run(steps.apply(1)));
            int rows = LEAST_ROWS;
            long time = run(steps.apply(rows));
            while (time - fixed < ENOUGH_NS && rows < MOST_ROWS) {
                rows = (int) Math.min(MOST_ROWS, rows * Math.min(16, 1.5 * ENOUGH_NS / Math.max(1, time - fixed)));
                time = run(steps.apply(rows));
            }
            return OptionalDouble.of((Math.min(time, run(steps.apply(rows))) - fixed) / (double) rows);
        } catch (InvalidFlowException cannot) {
            return OptionalDouble.empty();
        } catch (RunFailure failure) {
            if (failure.refusal().fault() == SiteException.Fault.PASSING) {
                throw failure;
            }
            return OptionalDouble.empty();
        }
    }

    private long run(List<Step> steps) {
        Flow probe = new Flow(flow.name(), SPAN, List.of(), steps, flow.connections(), Optimize.DEFAULT, List.of());
        Diagnostics diagnostics = new Diagnostics();
        Surroundings surroundings = new Surroundings(
                sites,
                key -> {
                    throw new IllegalStateException("a probe has no increment");
                },
                new Answers(engine),
                new LocalFiles(engine));
        Constants constants = Parameters.bind(
                probe, Map.of(), Literals.text(""), Literals.instant(Instant.EPOCH), surroundings, diagnostics);
        Graph graph = stored(new Lowering(probe, constants, surroundings, diagnostics).whole());
        // If storing is free, shared rows are always stored.
        Rates rates = (where, cost) ->
                cost == Cost.STORE_NS_PER_VALUE || cost == Cost.STATEMENT_NS || cost == Cost.WORK_NS_PER_ROW
                        ? 0
                        : where.dialect().cost(cost);
        Placement placement = new Placer(new Placer.Surroundings(probe, engine, List.of(), sites::ifOpen, rates))
                .place(graph, PlanKind.FULL);
        String tag = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 10);
        Plan plan = Planner.plan(
                placement,
                new Settings(tag, Settings.Purpose.REHEARSE, sites.stagingSchemas(List.of(site))),
                List.of());
        try {
            return new Runner(plan, Listener.NONE, fields -> RowSink.NOWHERE)
                    .run()
                    .time()
                    .toNanos();
        } catch (RunFailure failure) {
            plan.tasks(Task.Phase.COMMIT).stream()
                    .filter(task -> task.purpose().equals(Plan.FINISHING))
                    .forEach(task -> task.site().execute(task.sql()));
            throw failure;
        }
    }

    /** The engine makes a series on one thread, but shares the work on a table among all. */
    private Graph stored(Graph graph) {
        return graph.rewrite((original, node) -> site.equals(engine)
                        && original.step().id().equals("numbers")
                        && graph.readers(original).stream()
                                .anyMatch(reader -> !reader.step().id().equals("numbers"))
                ? Nodes.hold(node)
                : node);
    }

    private static Step series(String id, int rows, Site at) {
        return step(
                id,
                "series",
                new Reshaping.Series(new Name("n", false, SPAN), text("1"), text(String.valueOf(rows)), null),
                at);
    }

    private static Step sql(String id, String query, Site at, String... inputs) {
        return step(id, "sql", new Operation.Sql(text(query)), at, inputs);
    }

    private static Step step(String id, String kind, Operation operation, Site at, String... inputs) {
        return new Step(
                id,
                true,
                kind,
                SPAN,
                Arrays.stream(inputs)
                        .map(input -> new Step.Input(input, null, SPAN))
                        .toList(),
                text(at.name()),
                List.of(),
                null,
                operation,
                null);
    }

    private static Text text(String value) {
        return new Text(value, SPAN);
    }
}
