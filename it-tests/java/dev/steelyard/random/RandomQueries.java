package dev.steelyard.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Writes the query of a {@code sql} step.
 *
 * @param tables adds the steps of one more table, whose column names are new
 */
record RandomQueries(Dice dice, Draft draft, Supplier<Rows> tables) {
    Rows query(Rows table) {
        return switch (dice.pick("select", "select", "select", "select", "nested", "with", "set")) {
            case "nested" -> {
                Rows inner = select(table, List.of());
                yield select(
                        new Rows(Phrase.of("(#) as #", inner.source(), dice.fresh("q")), inner.columns()), List.of());
            }
            case "with" -> {
                Rows inner = select(table, List.of());
                Rows named = new Rows(Phrase.text(dice.fresh("q")), inner.columns());
                Rows outer = dice.oneIn(2) ? select(named, List.of()) : setOperation(named, named);
                yield new Rows(
                        Phrase.of("with # as (#) #", named.source(), inner.source(), outer.source()), outer.columns());
            }
            case "set" -> setOperation(table, dice.oneIn(2) ? table : tables.get());
            default -> select(table, List.of());
        };
    }

    private Rows setOperation(Rows one, Rows other) {
        List<Column> picked = dice.some(2, one.columns());
        List<Column> columns = new ArrayList<>();
        List<Phrase> left = picked.stream()
                .map(column -> Phrase.of("# as #", column, draft.define(columns, column.type())))
                .toList();
        List<Phrase> right = picked.stream()
                .map(column -> Phrase.of("# as #", draft.over(other.columns()).operand(column.type()), dice.fresh("x")))
                .toList();
        Phrase text = Phrase.of(
                "select # from # ## select # from ###",
                left,
                one.source(),
                dice.pick("union", "intersect", "except"),
                dice.maybe(2, () -> Phrase.text(" all")),
                right,
                other.source(),
                dice.maybe(
                        2,
                        () -> Phrase.of(" where #", draft.over(other.columns()).call("bool"))),
                limit(columns));
        return new Rows(text, columns);
    }

    private Rows select(Rows first, List<Column> outer) {
        Rows from = dice.oneIn(3) ? join(first, tables.get()) : first;
        RandomExpressions expressions = draft.over(from.columns());
        Phrase where = dice.maybe(
                2,
                () -> Phrase.of(
                        " where #",
                        dice.oneIn(3) ? expressions.call("bool") : condition(Edits.plus(from.columns(), outer), 1)));
        List<Column> columns = new ArrayList<>();
        List<Phrase> items = new ArrayList<>();
        Phrase grouping = dice.oneIn(3) ? grouped(from, columns, items) : plain(from, columns, items);
        Phrase text = Phrase.of(
                "select ## from ####",
                dice.maybe(6, () -> Phrase.text("distinct ")),
                items,
                from.source(),
                where,
                grouping,
                limit(columns));
        return new Rows(text, columns);
    }

    /** Adds the items, and gives the clauses that follow WHERE. */
    private Phrase plain(Rows from, List<Column> columns, List<Phrase> items) {
        RandomExpressions expressions = draft.over(from.columns());
        for (int left = dice.between(2, 4); left > 0; left--) {
            String type = expressions.type();
            Phrase value =
                    switch (dice.between(1, 10)) {
                        case 1 -> expressions.window(type);
                        case 2, 3 -> type.equals("bool") ? test(from.columns(), 0) : scalar(type, from.columns(), 0);
                        default -> expressions.operand(type);
                    };
            items.add(Phrase.of("# as #", value, draft.define(columns, type)));
        }
        return dice.maybe(12, () -> Phrase.of(" qualify # <= 2", expressions.window("int")));
    }

    private Phrase grouped(Rows from, List<Column> columns, List<Phrase> items) {
        RandomExpressions expressions = draft.over(from.columns());
        List<Column> keys = dice.oneIn(5) ? List.of() : dice.some(2, from.columns());
        keys.forEach(key -> items.add(Phrase.of("# as #", key, draft.define(columns, key.type()))));
        items.addAll(dice.several(1, 2, () -> {
            String type = expressions.type();
            return Phrase.of("# as #", expressions.aggregate(type), draft.define(columns, type));
        }));
        if (dice.oneIn(6)) {
            items.add(Phrase.of(
                    "rank() over (order by #) as #", expressions.aggregate("int"), draft.define(columns, "int")));
        }
        String sets = dice.pick("#", "#", "#", "rollup (#)", "cube (#)", "grouping sets ((#), ())");
        return Phrase.of(
                "##",
                keys.isEmpty() ? Phrase.NOTHING : Phrase.of(" group by " + sets, keys),
                dice.maybe(4, () -> Phrase.of(" having #", expressions.aggregate("bool"))));
    }

    private Rows join(Rows left, Rows right) {
        Phrase on = draft.pairing(left.columns(), right.columns());
        return new Rows(
                Phrase.of(
                        "# # join # on #",
                        left.source(),
                        dice.pick("inner", "left", "right", "full"),
                        right.source(),
                        on),
                Edits.plus(left.columns(), right.columns()));
    }

    private Phrase limit(List<Column> columns) {
        return dice.maybe(
                5,
                () -> Phrase.of(
                        " order by # limit ##",
                        draft.order(columns),
                        dice.between(1, 5),
                        dice.maybe(3, () -> Phrase.text(" offset 1"))));
    }

    private Phrase condition(List<Column> outer, int depth) {
        Phrase test = test(outer, depth);
        return dice.oneIn(3)
                ? Phrase.list(
                        dice.pick(" and ", " or "),
                        List.of(test, draft.over(outer).call("bool")))
                : test;
    }

    /** A condition that asks a subquery. */
    private Phrase test(List<Column> outer, int depth) {
        String type = dice.pick(outer).type();
        Phrase sought = draft.over(outer).operand(type);
        String comparison = dice.pick("=", "<>", "<", ">=");
        String not = dice.pick("", "not ");
        Phrase test =
                switch (dice.between(1, 6)) {
                    case 1, 2 -> Phrase.of("#exists #", not, column(type, outer, depth));
                    case 3, 4 -> Phrase.of("# #in #", sought, not, column(type, outer, depth));
                    case 5 ->
                        Phrase.of("# # # #", sought, comparison, dice.pick("any", "all"), column(type, outer, depth));
                    default -> Phrase.of("# # #", sought, comparison, scalar(type, outer, depth));
                };
        return Phrase.of("(#)", test).typed("bool");
    }

    /** A subquery with one column and any number of rows. */
    private Phrase column(String type, List<Column> outer, int depth) {
        Rows table = tables.get();
        Phrase from = from(table, outer, depth);
        if (dice.oneIn(4)) {
            RandomExpressions inner = draft.over(table.columns());
            return Phrase.of(
                    "(select # as x ###)",
                    inner.aggregate(type),
                    from,
                    dice.maybe(2, () -> Phrase.of(" group by #", dice.pick(table.columns()))),
                    dice.maybe(3, () -> Phrase.of(" having #", inner.aggregate("bool"))));
        }
        return Phrase.of(
                "(select ## as x ##)",
                dice.maybe(8, () -> Phrase.text("distinct ")),
                draft.over(dice.oneIn(6) ? Edits.plus(table.columns(), outer) : table.columns())
                        .operand(type),
                from,
                limit(List.of(new Column("x", type))));
    }

    private Phrase scalar(String type, List<Column> outer, int depth) {
        Rows table = tables.get();
        RandomExpressions inner = draft.over(table.columns());
        Phrase from = from(table, outer, depth);
        Phrase query =
                switch (dice.between(1, 14)) {
                    case 1 ->
                        Phrase.of("(select # as x #)", inner.operand(type), from)
                                .risky();
                    case 2, 3, 4, 5, 6 ->
                        Phrase.of(
                                "(select # as x # order by # limit 1)",
                                inner.operand(type),
                                from,
                                draft.order(table.columns()));
                    default -> Phrase.of("(select # as x #)", inner.aggregate(type), from);
                };
        return query.typed(type);
    }

    /** Mostly correlated, and sometimes with a subquery of its own, which may read the outermost query. */
    private Phrase from(Rows table, List<Column> outer, int depth) {
        List<Phrase> conditions = new ArrayList<>();
        if (!dice.oneIn(4)) {
            conditions.add(Phrase.of("(#)", draft.pairing(table.columns(), outer)));
        }
        if (depth > 0 && dice.oneIn(5)) {
            conditions.add(test(Edits.plus(table.columns(), outer), depth - 1));
        }
        return Phrase.of(
                "from ##",
                table.source(),
                conditions.isEmpty()
                        ? Phrase.NOTHING
                        : Phrase.optional(Phrase.of(" where #", Phrase.list(" and ", conditions))));
    }
}
