package dev.steelyard.plan;

import static java.util.Objects.requireNonNull;

import dev.steelyard.dialect.Sql;
import dev.steelyard.flow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** One SELECT under construction. Operators are added for as long as SQL's order of clauses keeps their meaning. */
final class Select {
    /** How far the clauses have come. */
    enum Reach {
        ROWS,
        GROUPS,
        /** After a window or a limit, which nothing but a renaming may follow. */
        END
    }

    final List<String> from = new ArrayList<>();
    final List<String> where = new ArrayList<>();
    final List<String> closing = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    Reach reach = Reach.ROWS;

    /** By the column of the last node added. */
    Map<Integer, Value> columns = new TreeMap<>();

    /** Whether a filter or a join here, or in a CTE that the database may flatten into this, has removed rows. */
    boolean removesRows;

    /** Whether a limit or a fence ends it, which no outer condition can pass. */
    boolean limited;

    /**
     * A column.
     *
     * @param computedBy the step whose expression this is, if it is more than a reference
     * @param risky whether it could fail on a removed row, were a later condition on it evaluated early
     * @param constant whether a database that flattens the CTEs could find it to be one
     */
    record Value(Sql sql, @Nullable Step computedBy, boolean risky, boolean constant) {
        Value(Sql sql, @Nullable Step computedBy, boolean risky) {
            this(sql, computedBy, risky, false);
        }

        static Value reference(Sql sql) {
            return new Value(sql, null, false);
        }
    }

    Select(String table) {
        from.add(table);
    }

    Value column(int index) {
        return requireNonNull(columns.get(index));
    }

    Sql sql(int index) {
        return column(index).sql();
    }

    boolean any(ImmutableBitSet among, Predicate<Value> test) {
        return among.asList().stream().map(this::column).anyMatch(test);
    }

    boolean computes(ImmutableBitSet among) {
        return any(among, value -> value.computedBy() != null);
    }

    /** Whether it is one table, which can stand in a join as it is. */
    boolean isBare() {
        return from.size() == 1
                && where.isEmpty()
                && closing.isEmpty()
                && !computes(ImmutableBitSet.of(columns.keySet()));
    }

    Optional<Step> lastStep() {
        return steps.stream().reduce((earlier, later) -> later);
    }

    boolean endsIn(Step step) {
        return lastStep().filter(last -> last.id().equals(step.id())).isPresent();
    }

    void cover(Step step) {
        if (!endsIn(step)) {
            steps.add(step);
        }
    }

    /** The text, with the select list given by name. */
    String text(Map<String, Sql> list) {
        List<String> items = new ArrayList<>();
        list.forEach((name, value) ->
                items.add(value.text().matches("\\w+\\." + name) ? value.text() : value.text() + " as " + name));
        List<String> lines =
                new ArrayList<>(List.of(Layout.clause("select", items.isEmpty() ? List.of("1 as one") : items)));
        lines.add("from " + String.join("\n", from));
        if (!where.isEmpty()) {
            lines.add("where " + Layout.conjunction(where));
        }
        lines.addAll(closing);
        return String.join("\n", lines);
    }
}
