package dev.steelyard.random;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Adds steps that have one input. */
record RandomTransforms(Dice dice, Draft draft) {
    Rows any(Rows in) {
        List<UnaryOperator<Rows>> kinds = List.of(
                this::filter,
                this::filter,
                this::filter,
                this::derive,
                this::derive,
                this::derive,
                this::derive,
                this::window,
                this::window,
                this::window,
                this::replace,
                this::narrow,
                this::aggregate,
                this::aggregate,
                this::distinct,
                this::limit,
                this::rank,
                this::sequence,
                this::guarded,
                this::guarded,
                this::route,
                this::pivot,
                this::unpivot,
                this::unnest);
        return dice.pick(kinds).apply(in);
    }

    Rows filter(Rows in) {
        return draft.add(in, "filter", over(in).call("bool").quoted(), in.columns());
    }

    /** Gives a column other values. */
    Rows replace(Rows in) {
        Column column = dice.pick(in.columns());
        return draft.add(
                in,
                "derive",
                Phrase.of("{#: #}", column, over(in).call(column.type()).quoted()),
                in.columns());
    }

    Rows narrow(Rows in) {
        List<Column> kept = dice.some(4, in.columns());
        return draft.add(in, "select", Phrase.of("[#]", kept), kept);
    }

    Rows risk(Rows in) {
        return over(in).any("risky")
                .map(value -> draft.add(
                        in, "derive", Phrase.of("{risk: #}", value.risky().quoted()), in.columns()))
                .orElse(in);
    }

    Rows derive(Rows in) {
        return derive(in, 3, false);
    }

    private Rows window(Rows in) {
        return derive(in, 2, true);
    }

    private Rows derive(Rows in, int most, boolean windows) {
        List<Column> columns = new ArrayList<>(in.columns());
        List<Phrase> assignments = dice.several(1, most, () -> {
            RandomExpressions expressions = draft.over(List.copyOf(columns));
            String type = expressions.type();
            return draft.assign(
                    columns,
                    type,
                    windows
                            ? expressions.window(type)
                            : dice.oneIn(8) ? expressions.operand(type) : expressions.call(type));
        });
        return draft.add(in, "derive", Phrase.of("{#}", assignments), columns);
    }

    /** Fails if a plan lets an expression see a row that the step before it removed. */
    Rows guarded(Rows in) {
        Optional<List<Phrase>> guard = over(in).pieces("guard");
        if (guard.isEmpty()) {
            return filter(in);
        }
        Phrase condition = guard.get().get(0).quoted();
        Rows safe =
                switch (dice.pick("filter", "filter", "route", "check")) {
                    case "route" ->
                        Draft.output(
                                draft.add(in, "route", Phrase.of("{safe: #}", condition), in.columns()),
                                "safe",
                                in.columns());
                    case "check" -> check(in, condition);
                    default -> draft.add(in, "filter", condition, in.columns());
                };
        List<Column> columns = new ArrayList<>(in.columns());
        Phrase assignment =
                draft.assign(columns, guard.get().get(1).toString(), guard.get().get(2));
        return draft.add(safe, "derive", Phrase.of("{#}", assignment), columns);
    }

    private Rows check(Rows in, Phrase condition) {
        Phrase more =
                dice.maybe(2, () -> Phrase.of(", more: #", over(in).call("bool").quoted()));
        Rows passed = draft.add(in, "check", Phrase.of("{safe: ##}", condition, more), in.columns());
        draft.write(Draft.output(passed, "rejects", in.columns()));
        return passed;
    }

    private Rows route(Rows in) {
        Phrase lanes = Phrase.of(
                "{one: #, two: #}",
                over(in).call("bool").quoted(),
                over(in).call("bool").quoted());
        Rows routed = draft.add(in, "route", lanes, in.columns());
        List<Rows> outputs = dice.some(3, List.of("one", "two", "default")).stream()
                .map(name -> Draft.output(routed, name, in.columns()))
                .toList();
        return outputs.size() == 1
                ? outputs.get(0)
                : draft.add("union", Phrase.of("[#]", Lists.transform(outputs, Rows::source)), in.columns());
    }

    private Rows aggregate(Rows in) {
        List<Column> columns = new ArrayList<>();
        Phrase by = by(in, columns);
        List<Phrase> results = dice.several(1, 3, () -> {
            String type = over(in).type();
            return draft.assign(columns, type, over(in).aggregate(type));
        });
        return draft.add(in, "aggregate", Phrase.of("{#compute: {#}}", by, results), columns);
    }

    private Rows pivot(Rows in) {
        List<Column> columns = new ArrayList<>();
        Phrase by = by(in, columns);
        String key = dice.pick("int", "text");
        String type = over(in).type();
        List<Phrase> values = dice
                .some(3, key.equals("int") ? List.of("0", "1", "2", "null") : List.of("a", "A", "\"''\"", "null"))
                .stream()
                .map(value -> Phrase.of("#: #", draft.define(columns, type), value))
                .toList();
        Phrase settings = Phrase.of(
                "{#on: #, values: {#}, compute: #}",
                by,
                over(in).operand(key).quoted(),
                values,
                over(in).aggregate(type).quoted());
        return draft.add(in, "pivot", settings, columns);
    }

    private Phrase by(Rows in, List<Column> columns) {
        if (dice.oneIn(5)) {
            return Phrase.NOTHING;
        }
        List<Phrase> keys = dice.some(2, in.columns()).stream()
                .map(column -> {
                    if (dice.oneIn(3)) {
                        return Phrase.of("{#}", draft.assign(columns, column.type(), over(in).operand(column.type())));
                    }
                    columns.add(column);
                    return Phrase.text(column.name());
                })
                .toList();
        return Phrase.optional(Phrase.of("by: [#], ", keys));
    }

    private Rows unpivot(Rows in) {
        String type = dice.pick(in.columns()).type();
        List<Column> listed = dice.some(
                3,
                in.columns().stream()
                        .filter(column -> column.type().equals(type))
                        .toList());
        List<Column> columns = new ArrayList<>(in.columns());
        columns.removeAll(listed);
        Phrase settings = Phrase.of(
                "{columns: [#], name: #, value: #}",
                listed,
                draft.define(columns, "text"),
                draft.define(columns, type));
        return draft.add(in, "unpivot", settings, columns);
    }

    private Rows unnest(Rows in) {
        List<Column> columns = new ArrayList<>(in.columns());
        Phrase parts = Phrase.of(
                "split(#, #)",
                over(in).operand("text"),
                over(in).any("delimiter").orElseThrow());
        return draft.add(in, "unnest", Phrase.of("{#}", draft.assign(columns, "text", parts)), columns);
    }

    Rows distinct(Rows in) {
        if (dice.oneIn(2)) {
            Rows few = narrow(in);
            return draft.add(few, "distinct", Phrase.text("true"), few.columns());
        }
        return draft.add(
                in, "distinct", Phrase.of("{by: [#]#}", dice.some(2, in.columns()), orderBy(in)), in.columns());
    }

    Rows limit(Rows in) {
        Phrase limit = dice.oneIn(6) ? Phrase.NOTHING : Phrase.of(", limit: #", dice.between(1, 6));
        return draft.add(in, "sort", Phrase.of("{by: [#]#}", draft.order(in.columns()), limit), in.columns());
    }

    private Rows rank(Rows in) {
        List<Column> columns = new ArrayList<>(in.columns());
        Phrase settings = Phrase.of(
                "{as: #, order_by: [#]##}",
                draft.define(columns, "int"),
                draft.order(in.columns()),
                dice.maybe(2, () -> Phrase.of(", by: [#]", dice.some(2, in.columns()))),
                dice.maybe(2, () -> Phrase.of(", top: #", dice.between(1, 3))));
        return draft.add(in, "rank", settings, columns);
    }

    private Rows sequence(Rows in) {
        List<Column> columns = new ArrayList<>(in.columns());
        Phrase settings = Phrase.of(
                "{as: ###}",
                draft.define(columns, "int"),
                orderBy(in),
                dice.maybe(2, () -> Phrase.text(", start: 10, increment: -2")));
        return draft.add(in, "sequence", settings, columns);
    }

    private Phrase orderBy(Rows in) {
        return dice.oneIn(4)
                ? Phrase.NOTHING
                : Phrase.optional(Phrase.of(", order_by: [#]", draft.order(in.columns())));
    }

    private RandomExpressions over(Rows in) {
        return draft.over(in.columns());
    }
}
