package dev.steelyard.load;

import static dev.steelyard.load.Batches.line;
import static dev.steelyard.load.Batches.pick;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.it.Layout;
import dev.steelyard.it.Product;
import dev.steelyard.it.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Feeds random batches through every write mode, and checks rows, rejects and counts against plain Java. */
@Tag("load")
class WriteModesTest {
    private enum Mode {
        APPEND("append"),
        REPLACE("replace"),
        REPLACE_WHERE("replace, where: a = 1"),
        MERGE("merge"),
        MIRROR("merge, delete_missing: true"),
        UPDATE("update"),
        DELETE("delete"),
        APPLY("apply"),
        REPLACE_BY("replace_partitions, replace_by: [a]");

        final String settings;

        Mode(String settings) {
            this.settings = settings;
        }

        boolean isKeyed() {
            return EnumSet.of(MERGE, MIRROR, UPDATE, DELETE, APPLY).contains(this);
        }
    }

    private record Row(Integer a, String b, Integer v) {
        List<Object> key() {
            return Arrays.asList(a, b);
        }
    }

    private record Incoming(int n, Row row, String change) {}

    /** The table, and what the last write did to it. */
    private static final class Model {
        final boolean primaryKey;
        final List<Row> rows = new ArrayList<>();
        final List<Integer> rejected = new ArrayList<>();
        int inserted;
        int updated;
        int deleted;

        Model(boolean primaryKey) {
            this.primaryKey = primaryKey;
        }

        void write(Mode mode, boolean latest, List<Incoming> batch) {
            rejected.clear();
            inserted = 0;
            updated = 0;
            int before = rows.size();
            rows.removeIf(row -> switch (mode) {
                case REPLACE -> true;
                case REPLACE_WHERE -> Objects.equals(row.a(), 1);
                case REPLACE_BY ->
                    batch.stream().anyMatch(in -> Objects.equals(in.row().a(), row.a()));
                case MIRROR -> batch.stream().noneMatch(in -> in.row().key().equals(row.key()));
                default -> false;
            });
            Set<List<Object>> existing = rows.stream().map(Row::key).collect(Collectors.toSet());
            for (Incoming in : batch) {
                List<Incoming> rivals = batch.stream()
                        .filter(other -> other.row().key().equals(in.row().key()))
                        .toList();
                if (!latest && rivals.size() > 1 && (mode.isKeyed() || primaryKey)) {
                    rejected.add(in.n());
                } else if (!latest || rivals.get(rivals.size() - 1).equals(in)) {
                    writeRow(mode, latest, in, existing.contains(in.row().key()));
                }
            }
            deleted = before + inserted - rows.size();
        }

        private void writeRow(Mode mode, boolean latest, Incoming in, boolean exists) {
            Row row = in.row();
            String change = mode == Mode.APPLY ? in.change() : "";
            if (mode == Mode.DELETE || change.equals("delete")) {
                rows.removeIf(old -> old.key().equals(row.key()));
                return;
            }
            boolean updates = mode.isKeyed() && exists;
            long differing = rows.stream()
                    .filter(old -> old.key().equals(row.key()) && !old.equals(row))
                    .count();
            boolean onlyUpdates = mode == Mode.UPDATE || (change.equals("update") && !latest);
            if (change.equals("insert") && exists && !latest) {
                rejected.add(in.n());
            } else if (updates ? differing == 0 : onlyUpdates) {
                return;
            } else if ((row.v() != null && row.v() < 0)
                    || (primaryKey && (row.key().contains(null) || (exists && !updates)))) {
                rejected.add(in.n());
            } else if (updates) {
                rows.replaceAll(old -> old.key().equals(row.key()) ? row : old);
                updated += (int) differing;
            } else {
                rows.add(row);
                inserted++;
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SAME, true, 1",
        "SAME, false, 2",
        "H2_SAME, true, 3",
        "H2_SAME, false, 4",
        "H2_TO_POSTGRESQL, false, 5",
        "POSTGRESQL_TO_H2, true, 6",
        "MARIADB_SAME, false, 7",
        "POSTGRESQL_TO_MARIADB, true, 8"
    })
    void everyModeAgreesWithTheModel(Layout layout, boolean primaryKey, long seed) {
        Random random = new Random(seed);
        Model model = new Model(primaryKey);
        // The model's primary key tells 'x' from 'X'. With no key, the write must do so whatever the collation.
        String exact = primaryKey && layout.target() == Product.MARIADB ? " collate utf8mb4_bin" : "";
        try (Workspace workspace = new Workspace(layout)) {
            workspace.src().sql("create table batch(n int, a int, b varchar(5), v int, change varchar(6))");
            workspace
                    .dw()
                    .sql("create table t(a int, b varchar(5)" + exact + ", v int check (v >= 0)"
                            + (primaryKey ? ", primary key (a, b));" : ");") + "create table bad(n int)");
            List<Mode> modes = new ArrayList<>(Collections.nCopies(3, List.of(Mode.values())).stream()
                    .flatMap(List::stream)
                    .toList());
            Collections.shuffle(modes, random);
            for (Mode mode : modes) {
                boolean latest = random.nextInt(3) == 0;
                List<Incoming> batch = batch(random);
                Batches.fill(
                        workspace,
                        batch.stream()
                                .map(in -> Arrays.<Object>asList(
                                        in.n(),
                                        in.row().a(),
                                        in.row().b(),
                                        in.row().v(),
                                        in.change()))
                                .toList());
                String story = mode + (latest ? " with latest_by" : "") + " of " + batch + " into " + model.rows;
                model.write(mode, latest, batch);
                check(workspace.flow(flow(mode, latest)), model, Batches.plan(random), story);
            }
        }
    }

    private static void check(Workspace workspace, Model model, String plan, String story) {
        for (String[] options : List.of(
                new String[] {"--dry-run", "--json", "--plan", plan}, new String[] {"--json", "--plan", plan})) {
            JsonNode write = workspace
                    .command("run", options)
                    .exits(0)
                    .json()
                    .get("writes")
                    .get(0);
            assertThat(Stream.of("inserted", "updated", "deleted", "rejected")
                            .map(count -> write.get(count).asInt()))
                    .as("the counts under %s of %s", List.of(options), story)
                    .containsExactly(model.inserted, model.updated, model.deleted, model.rejected.size());
        }
        assertThat(workspace.dw().rows("select a, b, v from t").lines())
                .as(story)
                .containsExactlyInAnyOrderElementsOf(model.rows.stream()
                        .map(row -> line(row.a(), row.b(), row.v()))
                        .toList());
    }

    private static List<Incoming> batch(Random random) {
        return IntStream.range(0, random.nextInt(8))
                .mapToObj(n -> new Incoming(
                        n,
                        new Row(
                                pick(random, Arrays.asList(1, 1, 2, 2, null)),
                                pick(random, Arrays.asList("", "x", "X", null)),
                                pick(random, Arrays.asList(0, 1, 2, -1, null))),
                        pick(random, List.of("insert", "update", "delete"))))
                .toList();
    }

    private static String flow(Mode mode, boolean latest) {
        return """
                steps:
                  - read: {connection: src, table: batch}
                  - select: [a, b, v%s%s]
                  - id: load
                    write: {connection: dw, table: t, mode: %s%s%s}
                  - from: load.rejects
                    aggregate: {compute: {n: count(reject_reason)}}
                  - write: {connection: dw, table: bad, mode: replace}
                """.formatted(
                        latest ? ", n" : "",
                        mode == Mode.APPLY ? ", change" : "",
                        mode.settings,
                        mode.isKeyed() || latest ? ", keys: [a, b]" : "",
                        latest ? ", latest_by: n" : "");
    }
}
