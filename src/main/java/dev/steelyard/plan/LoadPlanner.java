package dev.steelyard.plan;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Speller;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.Table;
import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.dialect.Sql;
import dev.steelyard.flow.Write;
import dev.steelyard.place.Placement;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Chooses the statements of one write. */
final class LoadPlanner {
    private final Load load;
    private final int round;
    private final Placement placement;
    private final Fragments fragments;
    private final Agenda agenda;
    private final Agenda.Slot slot;
    private final Site site;
    private final Dialect dialect;
    private final Node rows;

    LoadPlanner(Load load, int round, Placement placement, Fragments fragments, Agenda agenda) {
        this.load = load;
        this.round = round;
        this.placement = placement;
        this.fragments = fragments;
        this.agenda = agenda;
        this.slot = agenda.effect(round);
        this.site = load.site();
        this.dialect = site.dialect();
        this.rows = load.input();
    }

    void apply() {
        if (load.missing()) {
            create();
        }
        boolean deletes = load.mode() == Write.Mode.REPLACE && !load.missing();
        if (deletes) {
            delete();
        }
        // A statement does not see its own inserts, but it does see the delete before it.
        int after = deletes ? round + 1 : round;
        Site home = placement.site(rows);
        if (!home.equals(site) && acceptsBulkRows()) {
            String query = fragments.at(home, rows, after).query(rows.all(), (column, value) -> value);
            List<Field> loaded = IntStream.range(0, rows.width())
                    .mapToObj(column -> new Field(load.columns().get(column).name(), rows.type(column)))
                    .toList();
            slot.add(fragments.transfer(
                    rows,
                    rows.all(),
                    query,
                    site,
                    load.table().name(),
                    loaded,
                    purpose(),
                    tally(Task.Counter.INSERTED)));
            return;
        }
        if (home.equals(site) && fragments.gainsFromWorkers(rows)) {
            fragments.stage(site, rows);
        }
        boolean overrides =
                load.columns().stream().anyMatch(column -> column.filling() == Column.Filling.IDENTITY_ALWAYS);
        Holes holes = target().columns("columns", load.columns())
                .sql("overriding", overrides ? " overriding system value" : "")
                .sql("rows", converted(after));
        slot.run("insert", holes, purpose(), tally(Task.Counter.INSERTED));
    }

    /** Stages the rows in the table's own types, so that they are rounded and checked for length as in a real load. */
    Plan.Change rehearse(StagingArea area) {
        Map<Integer, Field> fields = new TreeMap<>();
        Map<String, Column> columns = new HashMap<>();
        QueryWriter.names(dialect, rows, rows.all()).forEach((index, name) -> {
            fields.put(index, new Field(name, load.columns().get(index).type()));
            columns.put(name, load.columns().get(index));
        });
        Stage stage = area.name(site, load.step().id(), fields);
        area.createEmpty(
                slot, stage, field -> requireNonNull(columns.get(field.name())).nativeType(), purpose());
        Site home = placement.site(rows);
        if (!home.equals(site) && acceptsBulkRows()) {
            String query = fragments.at(home, rows, 0).query(rows.all(), (column, value) -> value);
            List<Field> loaded = IntStream.range(0, rows.width())
                    .mapToObj(column -> new Field(dialect.fold(stage.column(column)), rows.type(column)))
                    .toList();
            slot.add(fragments.transfer(rows, rows.all(), query, site, stage.table(), loaded, purpose(), null));
        } else {
            if (home.equals(site) && fragments.gainsFromWorkers(rows)) {
                fragments.stage(site, rows);
            }
            area.fill(slot, stage, converted(0), purpose());
        }
        List<String> read = fields.keySet().stream()
                .map(index -> dialect.read(load.columns().get(index), Sql.atom(stage.column(index)))
                        .text())
                .toList();
        List<Field> shown = load.columns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        return new Plan.Change(load.step().id(), site, Layout.clause("select", read) + "\nfrom " + stage.name(), shown);
    }

    private boolean acceptsBulkRows() {
        return load.table().form() != Table.Form.INDIRECT
                && load.columns().stream()
                        .allMatch(column ->
                                dialect.writesAsGiven(column) && column.filling() != Column.Filling.IDENTITY_ALWAYS);
    }

    private String converted(int after) {
        return fragments
                .at(site, rows, after)
                .query(
                        rows.all(),
                        (column, value) -> dialect.write(load.columns().get(column), value));
    }

    private void create() {
        List<String> columns = load.table().columns().stream()
                .map(column -> dialect.render(dialect.stored(column.name())) + " " + column.nativeType())
                .toList();
        String purpose = "create " + load.table().name();
        agenda.definition(site, slot).run("create-table", target().list("columns", columns), purpose);
        if (!dialect.can(Capability.TRANSACTIONAL_DDL)) {
            agenda.phase(Task.Phase.UNDO).run("undo-create-table", target(), purpose);
        }
    }

    private void delete() {
        RexNode where = load.where();
        String covered = where == null
                ? "true"
                : new Speller(dialect).spell(where, this::stored).text();
        for (ForeignKey key : load.table().referencedBy()) {
            Map<String, String> shown = new LinkedHashMap<>();
            List<String> selected = new ArrayList<>();
            List<String> matched = new ArrayList<>();
            for (int index = 0; index < key.childColumns().size(); index++) {
                String parent =
                        "t." + dialect.render(dialect.stored(key.parentColumns().get(index)));
                shown.put("key_" + index, key.parentColumns().get(index));
                selected.add(parent + " as key_" + index);
                matched.add(
                        "c." + dialect.render(dialect.stored(key.childColumns().get(index))) + " = " + parent);
            }
            Holes holes = target().table("child", key.child())
                    .list("keys", selected)
                    .sql("covered", covered)
                    .sql("matched", Layout.conjunction(matched));
            String complaint = "rows to replace that " + key.child() + " refers to through " + key.name();
            Assertions.noRows(
                    slot,
                    site,
                    load.step(),
                    complaint,
                    holes.fill("referenced-rows").get(0),
                    shown);
        }
        slot.run(
                where == null ? "delete-all" : "delete-where",
                target().sql("covered", covered),
                purpose(),
                tally(Task.Counter.DELETED));
    }

    private Sql stored(int index) {
        Column column = load.table().columns().get(index);
        return dialect.read(column, Sql.atom("t." + dialect.render(dialect.stored(column.name()))));
    }

    private Holes target() {
        return new Holes(site).table("target", load.table().name());
    }

    private String purpose() {
        return "load " + load.table().name() + " in step " + load.step().id();
    }

    private Task.Tally tally(Task.Counter counter) {
        return new Task.Tally(load.step().id(), counter);
    }
}
