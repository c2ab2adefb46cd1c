package dev.steelyard.random;

import dev.steelyard.flow.PlanKind;
import dev.steelyard.it.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Makes the sample of a seed: a few steps of any kind, over tables of awkward rows. */
final class RandomFlow {
    /** So many seeds in a row have the same data, layout and plan, and no name in common. */
    static final int FAMILY = 10;

    private final Dice dice;
    private final Draft draft;
    private final RandomTransforms transforms;

    /** Bounds the rows, which each further input can multiply. */
    private int spareInputs = 3;

    private RandomFlow(Dice dice) {
        this.dice = dice;
        this.draft = new Draft(dice);
        this.transforms = new RandomTransforms(dice, draft);
    }

    static Sample of(long seed) {
        Dice dice = new Dice(-1 - seed / FAMILY, 0);
        Layout layout = dice.pick(Stream.of(Layout.values())
                .flatMap(one -> Collections.nCopies(one.isOneDatabase() ? 4 : 1, one).stream())
                .toList());
        PlanKind plan = dice.pick(
                layout.isOneDatabase()
                        ? List.of(PlanKind.FULL)
                        : List.of(
                                PlanKind.FULL,
                                PlanKind.SOURCE,
                                PlanKind.TARGET,
                                PlanKind.BALANCED,
                                PlanKind.BALANCED,
                                PlanKind.BALANCED));
        RandomFlow flow = new RandomFlow(new Dice(seed, (int) (seed % FAMILY) * 1000));
        flow.compose(!layout.isOneDatabase());
        return new Sample(
                seed,
                layout,
                plan,
                flow.draft.steps(),
                Table.EMPTY.stream().map(table -> table.filled(dice)).toList());
    }

    /** Most rewrites look for rows from two sites. */
    private void compose(boolean twoSites) {
        boolean shaped = twoSites && dice.oneIn(2);
        spareInputs = shaped ? 0 : spareInputs;
        Rows shared = shaped ? new RandomShapes(dice, draft, transforms).any() : steps(draft.read(), 1, 2);
        Rows last = steps(shared, 0, shaped ? 1 : 3);
        draft.write(dice.oneIn(20) ? transforms.risk(last) : dice.oneIn(4) ? transforms.narrow(last) : last);
        if (dice.oneIn(6)) {
            draft.write(steps(shared, 0, 1));
        }
    }

    private Rows steps(Rows first, int least, int most) {
        Rows rows = first;
        for (int left = dice.between(least, most); left > 0; left--) {
            rows = spareInputs > 0 && dice.between(1, 5) <= 2 ? combine(rows) : transforms.any(rows);
        }
        return rows;
    }

    private Rows combine(Rows in) {
        return switch (dice.pick(
                "join", "join", "join", "lookup", "lookup", "sql", "sql", "sql", "sql", "union", "diff")) {
            case "join" -> join(in, side(in));
            case "lookup" -> lookup(in, side(in));
            case "union" -> union(in);
            case "diff" -> diff(in);
            default -> {
                Rows query = new RandomQueries(dice, draft, () -> side(in)).query(in);
                yield draft.add("sql", query.source().quoted(), query.columns());
            }
        };
    }

    /** Another input, with names of its own. It may be a second reader of the stream. */
    private Rows side(Rows stream) {
        spareInputs--;
        Rows rows = dice.oneIn(8) ? inline() : dice.oneIn(5) ? draft.renamed(stream) : draft.read();
        return dice.oneIn(3) ? draft.renamed(transforms.any(rows)) : rows;
    }

    private Rows inline() {
        List<Column> columns = new ArrayList<>();
        if (dice.oneIn(3)) {
            Phrase names =
                    Phrase.of("#: integer, #: varchar", draft.define(columns, "int"), draft.define(columns, "text"));
            List<Phrase> rows = dice.several(
                    1,
                    4,
                    () -> Phrase.of(
                            "[#, #]", dice.pick("0", "1", "2", "null"), dice.pick("a", "A", "'a '", "''", "null")));
            return draft.add("values", Phrase.of("{columns: {#}, rows: [#]}", names, rows), columns);
        }
        String type = dice.pick("int", "int", "dec", "date", "ts");
        return draft.add(
                "series",
                Phrase.of("{as: #, #}", draft.define(columns, type), dice.pick(Grammar.forms(type + " series"))),
                columns);
    }

    private Rows join(Rows left, Rows right) {
        String type = dice.pick("inner", "inner", "left", "left", "right", "full", "full", "semi", "anti", "cross");
        List<Column> columns = type.matches("semi|anti") ? left.columns() : Edits.plus(left.columns(), right.columns());
        if (type.equals("cross")) {
            return draft.add(left, "join", Phrase.of("{with: #, type: cross}", right.source()), columns);
        }
        if (dice.oneIn(5)) {
            Column key = dice.pick(left.columns());
            Phrase value = draft.over(right.columns()).operand(key.type());
            Rows keyed = draft.add(right, "derive", Phrase.of("{#: #}", key, value.quoted()), right.columns());
            return draft.add(
                    left, "join", Phrase.of("{with: #, type: #, using: [#]}", keyed.source(), type, key), columns);
        }
        Phrase on = draft.pairing(left.columns(), right.columns()).quoted();
        return draft.add(left, "join", Phrase.of("{with: #, type: #, on: #}", right.source(), type, on), columns);
    }

    private Rows lookup(Rows in, Rows table) {
        List<Column> fetched = dice.some(3, table.columns());
        String multiple = dice.pick("first", "first", "last", "last", "any", "any", "all", "all", "error");
        Phrase choice = multiple.matches("first|last")
                ? Phrase.of("#, order_by: [#]", multiple, draft.order(table.columns()))
                : Phrase.text(multiple);
        String missing = dice.pick("keep", "keep", "keep", "drop", "reject");
        Phrase defaults = !missing.equals("keep")
                ? Phrase.NOTHING
                : dice.maybe(
                        2,
                        () -> Phrase.of(
                                ", defaults: {#: #}",
                                fetched.get(0),
                                draft.over(in.columns())
                                        .operand(fetched.get(0).type())
                                        .quoted()));
        Rows found = draft.add(
                in,
                "lookup",
                Phrase.of(
                        "{with: #, on: #, fetch: [#], multiple: #, missing: ##}",
                        table.source(),
                        draft.pairing(in.columns(), table.columns()).quoted(),
                        fetched,
                        multiple.equals("error") ? choice.risky() : choice,
                        missing,
                        defaults),
                Edits.plus(in.columns(), fetched));
        if (missing.equals("reject")) {
            draft.write(Draft.output(found, "rejects", in.columns()));
        }
        return found;
    }

    private Rows union(Rows in) {
        return draft.add("union", Phrase.of("[#, #]", in.source(), variant(in).source()), in.columns());
    }

    private Rows diff(Rows in) {
        Rows before = variant(in);
        List<Column> columns = new ArrayList<>(in.columns());
        Phrase settings = Phrase.of(
                "{with: #, keys: [#], as: #}",
                before.source(),
                dice.some(2, in.columns()),
                draft.define(columns, "text"));
        return draft.add(dice.oneIn(2) ? transforms.filter(in) : in, "diff", settings, columns);
    }

    /** Other rows with the same columns. */
    private Rows variant(Rows in) {
        spareInputs--;
        return transforms.replace(dice.oneIn(2) ? transforms.filter(in) : in);
    }
}
