package dev.steelyard.random;

import java.util.ArrayList;
import java.util.List;

/** The steps of a flow that is being made, and the pieces that steps of every kind use. */
final class Draft {
    private final Dice dice;
    private final List<Step> steps = new ArrayList<>();

    Draft(Dice dice) {
        this.dice = dice;
    }

    List<Step> steps() {
        return steps;
    }

    /** Adds a step that has no {@code from}. */
    Rows add(String kind, Phrase settings, List<Column> columns) {
        return append(kind, Phrase.of("#: #", kind, settings), columns);
    }

    Rows add(Rows from, String kind, Phrase settings, List<Column> columns) {
        return append(kind, Phrase.of("from: #, #: #", from.source(), kind, settings), columns);
    }

    static Rows output(Rows step, String name, List<Column> columns) {
        return new Rows(Phrase.text(step.source() + "." + name), columns);
    }

    Rows read() {
        return renamed(read(dice.pick(List.of(0, 0, 0, 1, 1, 2))));
    }

    Rows read(int index) {
        Table table = Table.EMPTY.get(index);
        return add("read", Phrase.of("{connection: #, table: #}", table.connection(), table.name()), Table.COLUMNS);
    }

    /** Some of the columns, under new names. */
    Rows renamed(Rows in) {
        List<Column> columns = new ArrayList<>();
        List<Phrase> picks = new ArrayList<>();
        for (Column column : in.columns()) {
            if (columns.isEmpty() || dice.between(1, in.columns().size()) <= 6) {
                picks.add(Phrase.of("{#: #}", define(columns, column.type()), column));
            }
        }
        return add(in, "select", Phrase.of("[#]", picks), columns);
    }

    void write(Rows rows) {
        add(rows, "write", Phrase.of("{connection: dw, table: #, create: true}", dice.fresh("result")), List.of());
    }

    /** Adds a column with a new name to the list. */
    Phrase define(List<Column> columns, String type) {
        Column column = new Column(dice.fresh("c"), type);
        columns.add(column);
        return Phrase.newName(column.name());
    }

    Phrase assign(List<Column> columns, String type, Phrase expression) {
        return Phrase.of("#: #", define(columns, type), expression.quoted());
    }

    List<Phrase> order(List<Column> columns) {
        return dice.some(2, columns).stream()
                .map(column -> Phrase.of(
                        "##", column, dice.maybe(2, () -> Phrase.text(" " + dice.pick(Grammar.forms("direction"))))))
                .toList();
    }

    /** Mostly an equality of two columns, sometimes with more, and sometimes any condition. */
    Phrase pairing(List<Column> left, List<Column> right) {
        Phrase other = over(Edits.plus(left, right)).call("bool");
        List<Column> shared = left.stream()
                .filter(column -> right.stream().anyMatch(match -> match.type().equals(column.type())))
                .toList();
        if (shared.isEmpty() || dice.oneIn(7)) {
            return other;
        }
        String type = dice.pick(shared).type();
        Phrase keys = Phrase.of(
                "# # #",
                over(left).operand(type),
                dice.pick("=", "=", "=", "=", "=", "<=", "<>", "is not distinct from"),
                over(right).operand(type));
        return dice.oneIn(4) ? Phrase.list(dice.pick(" and ", " and ", " or "), List.of(keys, other)) : keys;
    }

    RandomExpressions over(List<Column> columns) {
        return new RandomExpressions(dice, columns);
    }

    private Rows append(String kind, Phrase body, List<Column> columns) {
        Step step = new Step(dice.fresh("§"), kind, body, dice.oneIn(2), false);
        steps.add(step.isMovable() && dice.oneIn(25) ? new Step(step.key(), kind, body, step.named(), true) : step);
        return new Rows(Phrase.text(step.key()), columns);
    }
}
