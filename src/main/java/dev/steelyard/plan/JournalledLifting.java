package dev.steelyard.plan;

import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.TableName;
import dev.steelyard.site.Journal;
import java.util.List;
import java.util.Map;

/** Where DDL commits, definitions are journalled and lifted before the transaction, and restored once it has ended. */
final class JournalledLifting {
    private final Target target;
    private final TableName table;
    private final Agenda agenda;

    JournalledLifting(Target target) {
        this.target = target;
        this.table = target.change.table().name();
        this.agenda = target.shop.agenda();
    }

    void plan(List<Definition> lifted) {
        Agenda.Slot before = agenda.phase(Task.Phase.PREPARE);
        String lifting = "journal and drop constraints and indexes of " + table;
        String restoring = "restore the constraints and indexes of " + table;
        before.run("journal-open", holes(lifted.get(0)), lifting);
        for (Definition definition : lifted) {
            boolean check = definition.kind() == Definition.Kind.CHECK;
            if (check) {
                // Adding it again must not fail: neither on an old row that escaped it, nor on rows that are committed.
                validate(before, definition);
                validate(agenda.phase(Task.Phase.COMMIT), definition);
            }
            String restore = check ? "restore-check" : "restore-index";
            List<String> statements = holes(definition).fill(restore);
            for (int place = 0; place < statements.size(); place++) {
                Holes entry = holes(definition)
                        .sql("place", String.valueOf(place + 1))
                        .sql("version", String.valueOf(Journal.FORMAT_VERSION))
                        .text("statement", statements.get(place));
                before.run("journal-add", entry, lifting);
            }
            before.run(check ? "lift-check" : "lift-index", holes(definition), lifting);
            agenda.phase(Task.Phase.RESTORE).run(restore, holes(definition), restoring);
            agenda.phase(Task.Phase.RESTORE).run("journal-close", holes(definition), restoring);
        }
    }

    private void validate(Agenda.Slot slot, Definition check) {
        String key = target.change.table().uniqueKeys().stream()
                .findFirst()
                .orElse(target.change.table().columnNames())
                .get(0);
        Assertions.noRows(
                slot,
                target.site,
                target.change.step(),
                "rows that break the check " + check.name(),
                "select " + target.name(key) + "\nfrom " + target.table() + "\nwhere not (" + check.spelled() + ")",
                Map.of(target.name(key), key));
    }

    private Holes holes(Definition definition) {
        String comment = definition.comment();
        return target.holes()
                .table("journal", new TableName(table.schema(), target.dialect.fold(Journal.TABLE)))
                .table("name", new TableName(table.schema(), definition.name()))
                .sql("bare_name", target.name(definition.name()))
                .text("table_name", table.name())
                .text("definition_name", definition.kind() + " " + definition.name())
                .sql("definition", definition.spelled())
                .sql(
                        "comment",
                        comment == null
                                ? "null"
                                : target.dialect.string(comment).text());
    }
}
