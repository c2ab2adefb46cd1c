package dev.steelyard.plan;

import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Scan;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.Table;
import dev.steelyard.catalog.TableName;
import dev.steelyard.dialect.Capability;
import dev.steelyard.flow.Write;
import dev.steelyard.place.LoadCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which keys, checks and indexes a write lifts while it loads, and says why the others stay in force. */
final class Suspension {
    private final Target target;
    private final Load load;
    private final Intent intent;
    private final Consumer<String> notes;
    private final LoadCosts costs;
    private final boolean forced;

    Suspension(Target target, Load load, Intent intent, Consumer<String> notes) {
        this.target = target;
        this.load = load;
        this.intent = intent;
        this.notes = notes;
        this.costs = target.shop.placement().loads();
        this.forced = load.write().method().constraints() == Write.Constraints.SUSPEND;
    }

    List<Definition> choose() {
        if (load.write().method().constraints() == Write.Constraints.KEEP || load.missing()) {
            return List.of();
        }
        Optional<String> early = futile().or(() -> forced ? Optional.empty() : costs.againstLifting(load));
        List<Definition> all = early.isPresent()
                ? List.of()
                : target.site.catalog().definitions(load.table().name());
        Optional<String> against = early.or(() -> unsafe(all));
        if (against.isPresent()) {
            notes.accept("constraints: kept, because " + against.get());
            return List.of();
        }
        List<Definition> lifted = new ArrayList<>();
        for (Definition definition : all) {
            Optional.ofNullable(definition.obstacle())
                    .or(() -> need(definition))
                    .ifPresentOrElse(
                            why -> notes.accept("constraints: " + definition.name() + " stays, because " + why),
                            () -> lifted.add(definition));
        }
        if (!lifted.isEmpty()) {
            notes.accept("constraints: lifts "
                    + lifted.stream().map(Definition::name).collect(Collectors.joining(", "))
                    + ", because " + (forced ? "the flow says so" : costs.sizes(load)));
        }
        return lifted;
    }

    private Optional<String> futile() {
        if (intent.mode() == Write.Mode.DELETE) {
            return Optional.of("a delete gains nothing without them");
        }
        if (Partitions.replaces(load)) {
            return Optional.of("a partition that is swapped in gets its indexes after its rows in any case");
        }
        return load.table().form() == Table.Form.INDIRECT
                ? Optional.of("the table takes its rows only through SQL")
                : Optional.empty();
    }

    private Optional<String> unsafe(List<Definition> all) {
        if (all.isEmpty()) {
            return Optional.of("the table has none");
        }
        // A table cannot be altered while its checks are pending, and making them early could fail a sound flow.
        if (all.stream().anyMatch(Definition::deferrable) && !onlyAddsAndIsAlone()) {
            return Optional.of("deferred checks may be pending until other statements have run");
        }
        return !forced && isReadElsewhere(all)
                ? Optional.of("the run may hold a lock on these tables through another connection")
                : Optional.empty();
    }

    private boolean onlyAddsAndIsAlone() {
        boolean deletes = intent.covered().isPresent()
                || intent.mode() == Write.Mode.APPLY
                || intent.mode() == Write.Mode.REPLACE_PARTITIONS;
        return !deletes
                && load.beforeSql().isEmpty()
                && load.afterSql().isEmpty()
                && target.shop.placement().graph().effects().stream()
                                .filter(effect -> effect.destination().equals(Optional.of(target.site)))
                                .count()
                        == 1;
    }

    private boolean isReadElsewhere(List<Definition> all) {
        Set<TableName> locked = Stream.concat(
                        Stream.of(load.table().name()),
                        all.stream().map(Definition::parent).filter(Objects::nonNull))
                .collect(Collectors.toSet());
        return target.shop.placement().graph().destinations().stream().anyMatch(target.site::sharesDatabaseWith)
                || scans().filter(scan ->
                                target.site.sharesDatabaseWith(scan.source().site()))
                        .anyMatch(scan -> scan.table()
                                .filter(table -> table.form() == Table.Form.PLAIN && !locked.contains(table.name()))
                                .isEmpty());
    }

    /** Without hash joins, rows that are sought with no index are compared with every row of the table. */
    private Optional<String> need(Definition definition) {
        if (definition.kind() != Definition.Kind.INDEX || target.dialect.can(Capability.HASH_JOIN)) {
            return Optional.empty();
        }
        if (Stream.concat(intent.keys().stream(), load.matching().replaceBy().stream())
                .map(Column::name)
                .anyMatch(definition.columns().get(0)::equals)) {
            return Optional.of("the write finds its rows by it");
        }
        return scans().anyMatch(scan -> scan.source().site().equals(target.site)
                        && scan.table()
                                .map(Table::name)
                                .equals(Optional.of(load.table().name())))
                ? Optional.of("the flow reads the table")
                : Optional.empty();
    }

    private Stream<Scan> scans() {
        return target.shop.placement().graph().nodes().stream()
                .flatMap(node -> node.rel() instanceof Scan scan ? Stream.of(scan) : Stream.empty());
    }
}
