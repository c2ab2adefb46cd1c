package dev.steelyard.plan;

import com.google.common.base.Suppliers;
import dev.steelyard.algebra.Load;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.ForeignKey;
import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.flow.Write;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages a write's rows, each with what it does to the table and the reason, if any, for which it is rejected. */
final class Triage {
    /** The column that holds insert, update, delete, or NULL for a row that changes nothing. */
    final String action;

    final Arrival arrival;

    private final Target target;
    private final Load load;
    private final Intent intent;
    private final Verdicts verdicts;
    private final List<Column> keys;
    private final List<Column> known;
    private final Map<String, String> extras = new LinkedHashMap<>();
    private final Supplier<String> incoming;
    private final @Nullable String change;
    private final List<String> lastFirst;
    private boolean incomingIsReused;

    Triage(Target target, Load load, Intent intent) {
        this.target = target;
        this.load = load;
        this.intent = intent;
        this.arrival = new Arrival(target);
        this.verdicts = new Verdicts(target, arrival);
        this.action = arrival.fresh("action");
        this.keys = intent.isKeyed() ? intent.keys() : load.matching().keys();
        this.known = new ArrayList<>(load.columns());
        Integer changeColumn = load.matching().change();
        this.change = changeColumn == null ? null : arrival.carry(changeColumn);
        this.lastFirst = arrival.lastFirst("c", load.matching().latestBy());
        arrival.passed();
        this.incoming =
                Suppliers.memoize(() -> target.seekable("incoming", arrival.query(true), target.names(seekKeys())));
    }

    /** All the incoming rows, rejected ones too, as they can stand after FROM. */
    String incoming() {
        incomingIsReused = true;
        return incoming.get();
    }

    Verdicts verdicts() {
        return verdicts;
    }

    /** Unless all rows are wanted, those that change nothing are left out before the costly checks. */
    Stage judge(Intent settled, boolean allRows) {
        List<String> kept = new ArrayList<>(List.of("c." + action + " is not null"));
        String actionValue = intent.isKeyed() ? keyedAction(kept) : "'insert'";
        if (!keys.isEmpty() && !arrival.isKey(keys)) {
            String window = "partition by "
                    + keys.stream().map(key -> target.of("c", key)).collect(Collectors.joining(", "));
            if (load.matching().latestBy() != null) {
                actionValue = "case when row_number() over (" + window + " order by " + String.join(", ", lastFirst)
                        + ") = 1 then " + actionValue + " end";
            } else {
                flag(
                        "repeated",
                        "count(*) over (" + window + ") > 1",
                        "repeats the key (" + keys.stream().map(Column::name).collect(Collectors.joining(", ")) + ")",
                        kept);
            }
        }
        extras.put(action, "cast(" + actionValue + " as " + target.dialect.typeName(DataType.TEXT) + ")");
        if (intent.mode() != Write.Mode.DELETE) {
            verdicts.accept("c." + action + " is null or c." + action + " = 'delete'");
            addAbsentColumns();
            verdicts.checkRow(known);
            load.rules().uniques().stream()
                    .filter(unique -> Verdicts.covers(known, unique.columns()) && !verdicts.leavesRulesToTable())
                    .forEach(unique -> checkUnique(unique, settled));
            verdicts.checkParents(
                    known,
                    (key, table) ->
                            key.parent().equals(load.table().name()) ? ownParents(key, settled) : Optional.empty());
        }
        List<String> list = new ArrayList<>(List.of("c.*"));
        extras.forEach((name, value) -> list.add(value + " as " + name));
        String matches = intent.isKeyed()
                ? "\nleft join " + existing() + " t on " + Layout.conjunction(target.sameKey("t", "c", keys))
                : "";
        String rows = Layout.clause("select", list) + "\nfrom "
                + (incomingIsReused ? incoming.get() : Layout.block(arrival.query(false))) + " c" + matches;
        if (!allRows && intent.isKeyed()) {
            rows = "select c.*\nfrom " + Layout.block(rows) + " c\nwhere " + String.join(" or ", kept);
        }
        return target.store("judged", verdicts.query(rows), target.names(seekKeys()));
    }

    /** The columns that an update compares. */
    List<Column> compared() {
        return load.matching().compare().stream()
                .filter(column -> !keys.contains(column))
                .toList();
    }

    private List<Column> seekKeys() {
        return intent.isKeyed() ? keys : load.matching().replaceBy();
    }

    private String keyedAction(List<String> kept) {
        String found = "t." + matched();
        String absent = found + " is null";
        String differs = intent.rewrites() ? "true" : target.differs("t", "c", compared());
        // Where the table repeats a key, only the update itself can tell which of those rows differ.
        String update = "when " + (isTableKey() ? differs : found + " > 1 or " + differs) + " then 'update'";
        String upsert = "case when " + absent + " then 'insert'\n  " + update + " end";
        String delete = "case when " + found + " is not null then 'delete' end";
        if (change == null) {
            return intent.mode() == Write.Mode.DELETE
                    ? delete
                    : intent.mode() == Write.Mode.UPDATE ? upsert.replaceFirst("'insert'", "null") : upsert;
        }
        String says = says("c");
        flag(
                "unknown_change",
                "coalesce(" + says + ", '') not in ('insert', 'update', 'delete')",
                "its change is not insert, update or delete",
                kept);
        // The last of several changes stands for them all, so an update may have to insert, and an insert to update.
        if (load.matching().latestBy() != null) {
            return "case when " + says + " = 'delete' then " + delete + "\n  else " + upsert + " end";
        }
        flag(
                "exists_already",
                says + " = 'insert' and " + found + " is not null",
                "inserts a key that " + load.table().name().name() + " has",
                kept);
        return "case when " + says + " = 'delete' then " + delete + "\n  when " + says + " = 'insert' or " + found
                + " is not null then " + upsert + " end";
    }

    private String says(String alias) {
        return "lower(trim(" + alias + "." + change + "))";
    }

    private void flag(String name, String condition, String reason, List<String> kept) {
        String column = arrival.fresh(name);
        extras.put(column, "(" + condition + ")");
        verdicts.reject("c." + column, reason);
        kept.add("c." + column);
    }

    private String matched() {
        return "steelyard_matches";
    }

    private boolean isTableKey() {
        List<String> names =
                keys.stream().filter(Column::notNull).map(Column::name).toList();
        return load.table().uniqueKeys().stream().anyMatch(names::containsAll);
    }

    /** One row of the table for each key, with the number of rows that have it. */
    private String existing() {
        List<String> covered = intent.covered().orElse(List.of());
        String from =
                "\nfrom " + target.table() + " t" + (covered.isEmpty() ? "" : "\nwhere " + Layout.conjunction(covered));
        if (isTableKey()) {
            return Layout.block("select t.*, 1 as " + matched() + from);
        }
        String window = "over (partition by "
                + keys.stream().map(key -> target.of("t", key)).collect(Collectors.joining(", ")) + ")";
        String numbered = "select t.*, count(*) " + window + " as " + matched() + ", row_number() " + window
                + " as steelyard_position" + from;
        return target.seekable(
                "existing",
                "select t.*\nfrom " + Layout.block(numbered) + " t\nwhere t.steelyard_position = 1",
                target.names(keys));
    }

    /** Works out the columns that the stream lacks and a rule reads: the default on an insert, and what is there on an update. */
    private void addAbsentColumns() {
        Rules rules = load.rules();
        Set<String> read = Stream.of(
                        rules.checks().stream().map(Rules.Check::columns),
                        rules.uniques().stream().map(Rules.Unique::columns),
                        rules.foreignKeys().stream().map(ForeignKey::childColumns))
                .flatMap(lists -> lists.flatMap(List::stream))
                .collect(Collectors.toSet());
        for (Column column : load.table().columns()) {
            // A trigger may fill what has no default.
            boolean staysNull = column.filling() == Column.Filling.NULL
                    && (load.table().form() == Table.Form.PLAIN || !column.notNull());
            String value = staysNull ? "null" : rules.defaults().get(column.name());
            if (value != null
                    && !known.contains(column)
                    && (read.contains(column.name()) || (staysNull && column.notNull()))) {
                String inserted = "cast(" + value + " as " + column.nativeType() + ")";
                boolean keepsOld = intent.isKeyed() && !intent.rewrites();
                extras.put(
                        target.name(column),
                        keepsOld
                                ? "case when t." + matched() + " is null then " + inserted + " else "
                                        + target.of("t", column) + " end"
                                : inserted);
                known.add(column);
            }
        }
    }

    private void checkUnique(Rules.Unique unique, Intent settled) {
        boolean isPlain = unique.where() == null
                && unique.terms().size() == unique.columns().size()
                && unique.terms().stream().noneMatch(term -> term.contains("("));
        boolean followsFromKeys = isPlain
                && !keys.isEmpty()
                && unique.columns().containsAll(keys.stream().map(Column::name).toList());
        List<String> terms = unique.terms().stream()
                .map(term -> term.contains("(") ? "(" + term + ")" : term)
                .toList();
        List<String> applies = new ArrayList<>(unique.nullsCollide() ? List.of() : List.of(Verdicts.allPresent(terms)));
        Optional.ofNullable(unique.where()).ifPresent(where -> applies.add("(" + where + ")"));
        String when = applies.isEmpty() ? "true" : String.join(" and ", applies);
        List<Column> columns = known.stream()
                .filter(column -> unique.columns().contains(column.name()))
                .toList();
        if (!followsFromKeys && !(isPlain && arrival.isKey(columns))) {
            String rivals = "count(case when c." + action + " <> 'delete' and " + when
                    + " then 1 end) over (partition by " + String.join(", ", terms) + ")";
            verdicts.reject(when + " and " + rivals + " > 1", "repeats a value of " + unique.name());
        }
        boolean allMakeWay =
                settled.covered().filter(List::isEmpty).isPresent() && (!intent.isKeyed() || intent.rewrites());
        if (allMakeWay || (followsFromKeys && intent.isKeyed() && !intent.rewrites())) {
            return;
        }
        String alias = arrival.fresh("holder");
        List<String> list = new ArrayList<>(List.of("1 as " + alias + "_found"));
        List<String> on = new ArrayList<>();
        for (int index = 0; index < terms.size(); index++) {
            list.add(terms.get(index) + " as " + alias + "_" + index);
            on.add(alias + "." + alias + "_" + index + (unique.nullsCollide() ? " is not distinct from " : " = ")
                    + terms.get(index));
        }
        List<String> itself = new ArrayList<>(List.of("c." + action + " = 'update'"));
        for (Column key : intent.keys()) {
            list.add(target.name(key) + " as " + alias + "_key_" + itself.size());
            itself.add(alias + "." + alias + "_key_" + itself.size() + " is not distinct from " + target.of("c", key));
        }
        List<String> holders = new ArrayList<>(survivors(settled));
        Optional.ofNullable(unique.where()).ifPresent(where -> holders.add("(" + where + ")"));
        String rows = Layout.clause("select", list) + "\nfrom " + target.table() + " t"
                + (holders.isEmpty() ? "" : "\nwhere " + Layout.conjunction(holders));
        verdicts.join(Layout.block(rows) + " " + alias, on);
        verdicts.reject(
                alias + "." + alias + "_found is not null and " + when + " and not (" + String.join(" and ", itself)
                        + ")",
                "has a value that is taken in " + unique.name());
    }

    /** The conditions on {@code t} for the table's rows that keep their values through this write's deletes. */
    private List<String> survivors(Intent settled) {
        if (change != null) {
            List<String> deleting = new ArrayList<>(target.sameKey("t", "i", keys));
            deleting.add(says("i") + " = 'delete'");
            return List.of("not " + Target.exists(incoming() + " i", deleting));
        }
        if (settled.covered().isEmpty()) {
            return List.of();
        }
        List<String> covered = settled.covered().get();
        if (intent.isKeyed() && !intent.rewrites()) {
            return List.of(Target.exists(incoming() + " i", target.sameKey("t", "i", keys)));
        }
        return List.of(covered.isEmpty() ? "false" : "not coalesce(" + Layout.conjunction(covered) + ", false)");
    }

    /** A row's parent in its own table may come in the same batch. */
    private Optional<String> ownParents(ForeignKey key, Intent settled) {
        String list = Layout.clause(
                "select", key.parentColumns().stream().map(target::name).toList());
        List<String> surviving = survivors(settled);
        String stored = list + "\nfrom " + target.table() + " t"
                + (surviving.isEmpty() ? "" : "\nwhere " + Layout.conjunction(surviving));
        boolean arriving = Verdicts.covers(load.columns(), key.parentColumns());
        return Optional.of(
                Layout.block(arriving ? stored + "\nunion all\n" + list + "\nfrom " + incoming() + " i" : stored));
    }
}
