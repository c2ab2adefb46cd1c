package dev.steelyard.plan;

import dev.steelyard.catalog.Definition;
import dev.steelyard.dialect.Capability;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts the removal and the return of definitions around a write's statements. */
final class Lifting {
    private Lifting() {}

    static void around(Target target, List<Definition> lifted, Runnable statements) {
        if (lifted.isEmpty()) {
            statements.run();
        } else if (target.dialect.can(Capability.TRANSACTIONAL_DDL)) {
            String table = target.change.table().name().toString();
            target.slot.run("lift", holes(target, lifted), "drop constraints and indexes of " + table);
            statements.run();
            String purpose = "restore and validate the constraints and indexes of " + table;
            if (lifted.stream().anyMatch(Definition::deferrable)) {
                target.slot.run("check-deferred", target.holes(), purpose);
            }
            target.slot.run("restore", target.holes(), purpose);
        } else {
            new JournalledLifting(target).plan(lifted);
            statements.run();
        }
    }

    /** The query for the statements that copy an index {@code x}. Its table and its name are SQL expressions. */
    static String indexStatements(Target target, String on, String named) {
        return target.holes().sql("on", on).sql("named", named).one("index-statements");
    }

    private static Holes holes(Target target, List<Definition> lifted) {
        String chosen = IntStream.range(0, lifted.size())
                .mapToObj(
                        index -> target.dialect.string(lifted.get(index).name()).text()
                                + (index < lifted.size() - 1 ? "," : "") + " -- "
                                + Names.oneLine(lifted.get(index).spelled()))
                .collect(Collectors.joining("\n"));
        return target.holes()
                .relation("table", target.change.table().name())
                .nested("chosen", chosen, 2)
                .nested("definitions", target.holes().sql("table", "target").one("definitions"), 3)
                .nested("index_statements", indexStatements(target, "x.indrelid::regclass::text", "i.relname"), 5);
    }
}
