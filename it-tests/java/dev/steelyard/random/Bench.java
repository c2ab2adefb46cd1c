package dev.steelyard.random;

import dev.steelyard.Request;
import dev.steelyard.Steelyard;
import dev.steelyard.dialect.Dialects;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.it.Database;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Product;
import dev.steelyard.it.Workspace;
import dev.steelyard.run.Listener;
import dev.steelyard.run.Outcome;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Runs samples. It keeps a workspace for each layout, and the dialects, since making them costs more than a flow. */
final class Bench implements AutoCloseable {
    static final Instant NOW = Instant.parse("2024-05-03T23:30:00.5Z");
    static final Path SLOW_LINK = Path.of("it-tests/random/slow-link");

    private static final Pattern TRAILING_ZERO = Pattern.compile("\\.\\d*0\\b");

    private final Map<Layout, Workspace> workspaces = new EnumMap<>(Layout.class);
    private final Map<Layout, List<Table>> loaded = new EnumMap<>(Layout.class);
    private final Dialects dialects;

    Bench(Dialects dialects) {
        this.dialects = dialects;
    }

    Verdict judge(Sample sample) {
        return new Verdict(sample, reference(sample), planned(sample));
    }

    /**
     * Judges samples that share their data and plan. Those that cannot fail run side by side in one file, since starting a
     * run costs more than its steps. If only the whole file shows a fault, it has a verdict of its own.
     */
    List<Verdict> judge(List<Sample> family) {
        List<Sample> safe = family.stream().filter(sample -> !sample.mayFail()).toList();
        if (safe.size() < 2) {
            return family.stream().map(this::judge).toList();
        }
        Verdict whole = judge(safe.get(0)
                .withSteps(
                        safe.stream().flatMap(sample -> sample.steps().stream()).toList()));
        List<Verdict> verdicts = new ArrayList<>();
        int first = 0;
        for (Sample sample : safe) {
            Verdict share = new Verdict(
                    sample,
                    whole.reference().share(sample, first).orElseGet(() -> reference(sample)),
                    whole.planned().share(sample, first).orElseGet(() -> planned(sample)));
            verdicts.add(share.fault().isPresent() ? judge(sample) : share);
            first += sample.steps().size();
        }
        if (whole.fault().isPresent()
                && verdicts.stream().allMatch(verdict -> verdict.fault().isEmpty())) {
            verdicts.set(0, whole);
        }
        family.stream().filter(Sample::mayFail).map(this::judge).forEach(verdicts::add);
        return verdicts;
    }

    @Override
    public void close() {
        workspaces.values().forEach(Workspace::close);
    }

    private Attempt reference(Sample sample) {
        return run(prepared(sample).flow(sample.reference()), PlanKind.ENGINE, sample.results());
    }

    private Attempt planned(Sample sample) {
        return run(prepared(sample).flow(sample.flow()), sample.plan(), sample.results());
    }

    private Attempt run(Workspace workspace, PlanKind plan, List<String> results) {
        Outcome outcome;
        try (Steelyard steelyard = new Steelyard(new Request(
                workspace.path("flow.yaml"), null, Map.of(), plan, false, NOW, dialects, Workspace.NO_HISTORY))) {
            outcome = steelyard.run(Listener.NONE, false);
        } catch (RuntimeException e) {
            return Attempt.stoppedBy(e);
        } catch (AssertionError | StackOverflowError e) {
            return Attempt.crashed(e);
        }
        Map<String, List<String>> rows = new LinkedHashMap<>();
        results.forEach(table ->
                rows.put(table, rows(workspace.dw(), table).lines().sorted().toList()));
        workspace.dw().sql("drop table " + String.join(", ", results));
        return new Attempt(Attempt.Ending.ROWS, "", rows, outcome.plan().steps());
    }

    /** A numeric of 1.50 is the same value as one of 1.5, and only PostgreSQL stores the difference. */
    private static String rows(Database database, String table) {
        String rows = database.rows("select * from " + table);
        if (!database.url().contains("postgresql")
                || !TRAILING_ZERO.matcher(rows).find()) {
            return rows;
        }
        String columns = database.rows("select string_agg(case when atttypid = 'numeric'::regtype and atttypmod = -1"
                + " then 'trim_scale(' || attname || ')' else attname end, ', ' order by attnum)"
                + " from pg_attribute where attnum > 0 and attrelid = '" + table + "'::regclass");
        return database.rows("select " + columns + " from " + table);
    }

    private Workspace prepared(Sample sample) {
        Workspace workspace = workspaces.computeIfAbsent(sample.layout(), Bench::open);
        if (!sample.tables().equals(loaded.put(sample.layout(), sample.tables()))) {
            for (Table table : sample.tables()) {
                database(workspace, table).sql("delete from " + table.name() + ";\n" + table.insert(Table.COLUMNS));
            }
        }
        return workspace;
    }

    private static Workspace open(Layout layout) {
        Workspace workspace = new Workspace(layout);
        for (Table table : Table.EMPTY) {
            Product product = table.connection().equals("src") ? layout.source() : layout.target();
            database(workspace, table).sql(table.create(product, Table.COLUMNS));
        }
        return workspace;
    }

    private static Database database(Workspace workspace, Table table) {
        return table.connection().equals("src") ? workspace.src() : workspace.dw();
    }
}
