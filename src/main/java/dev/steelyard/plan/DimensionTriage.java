package dev.steelyard.plan;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.DimensionLoad;
import dev.steelyard.catalog.Column;
import dev.steelyard.dialect.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stages a dimension's incoming rows, each with the reason, if any, for which it is rejected. */
final class DimensionTriage {
    final Arrival arrival;
    final String asOf;

    /** The column that is true for the one row that speaks for its key at its time. */
    final String speaks;

    /** Whether the catalog proves that each key has one row. */
    final boolean single;

    private final Target target;
    private final DimensionLoad load;
    private final Members members;
    private final Verdicts verdicts;

    DimensionTriage(Target target, DimensionLoad load, Members members) {
        this.target = target;
        this.load = load;
        this.members = members;
        this.arrival = new Arrival(target);
        this.verdicts = new Verdicts(target, arrival);
        Column validFrom = load.versions().validFrom();
        this.asOf = validFrom == null ? arrival.carry(load.asOf()) : arrival.carryAs(load.asOf(), "as_of", validFrom);
        this.speaks = arrival.fresh("speaks");
        this.single = arrival.isKey(load.attributes().keys());
    }

    Stage judge() {
        List<Column> history = load.attributes().history();
        String moment = members.byKey("c") + ", c." + asOf;
        List<String> list = new ArrayList<>(List.of("c.*"));
        list.add((single
                        ? "true"
                        : "(row_number() over (" + moment + " order by "
                                + String.join(", ", arrival.lastFirst("c", load.latestBy())) + ") = 1)")
                + " as " + speaks);
        verdicts.reject("c." + asOf + " is null", "as_of is NULL");
        verdicts.checkRow(load.columns());
        verdicts.checkParents(load.columns(), key -> Optional.empty());
        if (!single && load.latestBy() == null && !history.isEmpty()) {
            // Only if all the rows of a moment agree is each of them first from both ends.
            String ranks = Stream.of(" nulls first", " desc nulls last")
                    .map(direction -> history.stream()
                            .map(column -> target.value("c", column) + direction)
                            .collect(Collectors.joining(", ")))
                    .map(order -> "rank() over (" + moment + " order by " + order + ")")
                    .collect(Collectors.joining("\n  + "));
            String disputed = arrival.fresh("disputed");
            list.add("(" + ranks + " > 2) as " + disputed);
            verdicts.reject("c." + disputed, "contradicts another row with the same key and as_of");
        }
        String joined = history.isEmpty() ? "" : contradictions(list);
        String rows = Layout.clause("select", list) + "\nfrom " + Layout.block(arrival.query(false)) + " c" + joined;
        return target.store(
                "judged", verdicts.query(rows), target.names(load.attributes().keys()));
    }

    /** Adds the test of a row against the version that is settled for its time, and gives the join that it needs. */
    private String contradictions(List<String> list) {
        Column validFrom = requireNonNull(load.versions().validFrom());
        String from = target.of("v", validFrom);
        String closedThen = "not " + members.isOpen("v") + " and " + from + " <= c." + asOf + " and c." + asOf + " < "
                + target.of("v", requireNonNull(load.versions().validTo()));
        List<String> conditions = members.belongsTo("v", "c");
        // A row with its own as_of cannot replace the row that opened a version. A later run on the same day can.
        conditions.add(
                load.sameAsOf() != null
                        ? closedThen
                        : "(" + closedThen + "\n  or " + members.isOpen("v") + " and " + from + " = c." + asOf + ")");
        conditions.add(target.differs("v", "c", load.attributes().history()));
        String late = arrival.fresh("contradicts");
        list.add("(" + from + " is not null) as " + late);
        verdicts.reject(
                "c." + late + (load.latestBy() == null ? "" : " and c." + speaks),
                "contradicts the version that " + load.table().name().name() + " has for that time");
        return "\nleft join " + versions() + " v on " + Layout.conjunction(conditions);
    }

    private String versions() {
        List<String> keys = load.attributes().keys().stream().map(Column::name).toList();
        boolean indexed = load.table().indexes().stream().anyMatch(index -> keys.contains(index.get(0)));
        return indexed || target.dialect.can(Capability.HASH_JOIN)
                ? target.table()
                : target.store(
                                "versions",
                                "select * from " + target.table(),
                                target.names(load.attributes().keys()))
                        .name();
    }
}
