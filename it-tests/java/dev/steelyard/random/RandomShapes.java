package dev.steelyard.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Adds the shapes that the graph's rewrites look for, which steps picked one by one seldom form. */
record RandomShapes(Dice dice, Draft draft, RandomTransforms transforms) {
    Rows any() {
        return switch (dice.pick("star", "star", "star", "union", "union", "branches", "lanes")) {
            case "star" -> reduced(star());
            case "union" -> reduced(rowSteps(union(UnaryOperator.identity()), 2));
            case "branches" -> branches();
            default -> lanes();
        };
    }

    /** A chain of joins and lookups on plain keys, with filters and derives between them. */
    private Rows star() {
        Rows rows = rowSteps(keyed(), 1);
        for (int left = dice.between(1, 3); left > 0; left--) {
            rows = rowSteps(joining(rows, rowSteps(keyed(), 1)).apply(rows), 2);
        }
        return rows;
    }

    private Rows reduced(Rows in) {
        return switch (dice.pick("totals", "totals", "distinct", "limit", "narrow", "narrow", "all")) {
            case "totals" -> totals(in);
            case "distinct" -> transforms.distinct(in);
            case "limit" -> transforms.limit(in);
            case "narrow" -> transforms.narrow(in);
            default -> in;
        };
    }

    /** Only aggregates that can be added up from parts. */
    private Rows totals(Rows in) {
        List<Column> columns = new ArrayList<>(dice.oneIn(4) ? List.of() : dice.some(2, in.columns()));
        Phrase by = columns.isEmpty() ? Phrase.NOTHING : Phrase.of("by: [#], ", List.copyOf(columns));
        List<Phrase> results = dice.several(
                1,
                3,
                () -> draft.assign(
                        columns, "big", Phrase.of("#(#)", dice.pick("count", "sum", "min", "max"), key(in))));
        return draft.add(in, "aggregate", Phrase.of("{#compute: {#}}", by, results), columns);
    }

    private Rows branches() {
        Rows table = keyed();
        Rows model = new Rows(Phrase.NOTHING, Table.COLUMNS);
        UnaryOperator<Rows> joining = joining(model, table);
        Phrase assignment =
                Phrase.of("{col_j: #}", draft.over(Table.COLUMNS).call("int").quoted());
        boolean derives = dice.oneIn(2);
        return union(in -> joining.apply(derives ? draft.add(in, "derive", assignment, in.columns()) : in));
    }

    /** Several filters of one table, each with a target of its own. */
    private Rows lanes() {
        Rows shared = table();
        draft.write(rowSteps(filter(shared), 1));
        return filter(dice.oneIn(2) ? shared : table());
    }

    private Rows union(UnaryOperator<Rows> branch) {
        List<Rows> branches = dice.several(2, 3, () -> branch.apply(dice.oneIn(3) ? filter(table()) : table()));
        return draft.add(
                "union",
                Phrase.of("[#]", branches.stream().map(Rows::source).toList()),
                branches.get(0).columns());
    }

    private UnaryOperator<Rows> joining(Rows stream, Rows table) {
        Phrase key = Phrase.of("# = #", key(stream), key(table));
        Phrase on = (dice.oneIn(4)
                        ? Phrase.list(" and ", List.of(key, comparison(dice.oneIn(2) ? stream : table)))
                        : key)
                .quoted();
        if (dice.oneIn(2)) {
            String type = dice.pick("inner", "inner", "inner", "left", "left", "right", "full", "semi", "anti");
            Phrase join = Phrase.of("{with: #, type: #, on: #}", table.source(), type, on);
            return in -> draft.add(
                    in,
                    "join",
                    join,
                    type.matches("semi|anti") ? in.columns() : Edits.plus(in.columns(), table.columns()));
        }
        List<Column> fetched = dice.some(3, table.columns());
        Phrase lookup = Phrase.of(
                "{with: #, on: #, fetch: [#], multiple: #, missing: #}",
                table.source(),
                on,
                fetched,
                dice.pick("any", "any", "all"),
                dice.pick("keep", "keep", "drop"));
        return in -> draft.add(in, "lookup", lookup, Edits.plus(in.columns(), fetched));
    }

    private Rows rowSteps(Rows first, int most) {
        Rows rows = first;
        for (int left = dice.between(0, most); left > 0; left--) {
            rows = switch (dice.pick("filter", "derive", "derive", "guarded")) {
                case "filter" -> filter(rows);
                case "derive" -> transforms.derive(rows);
                default -> transforms.guarded(rows);
            };
        }
        return rows;
    }

    private Rows filter(Rows in) {
        if (dice.oneIn(3)) {
            return transforms.filter(in);
        }
        Phrase condition = dice.oneIn(4)
                ? Phrase.of("(# and #) or (# and #)", comparison(in), comparison(in), comparison(in), comparison(in))
                : comparison(in);
        return draft.add(in, "filter", condition.quoted(), in.columns());
    }

    private Phrase comparison(Rows in) {
        return Phrase.of(
                "# #", key(in), dice.pick(">= 0", "> 0", "< 3", "<> 1", "in (0, 1, 2)", "is null", "is not null"));
    }

    private Column key(Rows in) {
        return dice.pick(in.columns().stream()
                .filter(column -> column.type().equals("int"))
                .toList());
    }

    /** A table under new names, with an integer among them. */
    private Rows keyed() {
        List<Column> columns = new ArrayList<>();
        List<Phrase> picks = new ArrayList<>();
        for (Column column : Table.COLUMNS) {
            if (columns.isEmpty() || dice.oneIn(2)) {
                picks.add(Phrase.of("{#: #}", draft.define(columns, column.type()), column));
            }
        }
        return draft.add(table(), "select", Phrase.of("[#]", picks), columns);
    }

    private Rows table() {
        return draft.read(dice.pick(List.of(0, 1, 2, 2)));
    }
}
