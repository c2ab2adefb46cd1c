package dev.steelyard.random;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Fills the grammar's forms to make well-typed expressions over some columns. */
record RandomExpressions(Dice dice, List<Column> columns) {
    private static final Pattern HOLE = Pattern.compile("\\{([?=]?)([A-Za-z][a-z-]*)}");

    /** Mostly the type of a column, since an expression over constants tests little. */
    String type() {
        return dice.oneIn(5) ? dice.pick(Grammar.TYPES) : dice.pick(columns).type();
    }

    Phrase call(String type) {
        return call(type, "", 1);
    }

    Phrase aggregate(String type) {
        return call(type, " aggregate", 1);
    }

    Phrase window(String type) {
        return call(type, " window", 1);
    }

    Phrase operand(String type) {
        return operand(type, 1);
    }

    /** A form of a section, if one has the columns that it needs. */
    Optional<Phrase> any(String section) {
        return form(section).map(form -> fill(form, new HashMap<>(), 1));
    }

    /** The pieces of a form, between its arrows. */
    Optional<List<Phrase>> pieces(String section) {
        Map<String, String> bound = new HashMap<>();
        return form(section)
                .map(form -> Splitter.on(" => ")
                        .splitToStream(form)
                        .map(piece -> fill(piece, bound, 1))
                        .toList());
    }

    private Phrase call(String type, String kind, int depth) {
        String form = form(dice.oneIn(6) ? "T" + kind : type + kind)
                .or(() -> form("T" + kind))
                .orElseThrow();
        return Phrase.of("(#)", fill(form, new HashMap<>(Map.of("T", type)), depth))
                .typed(type);
    }

    private Phrase operand(String type, int depth) {
        List<Column> fitting = ofType(type);
        if (depth > 0 && dice.oneIn(fitting.isEmpty() ? 2 : 4)) {
            return call(type, "", depth - 1);
        }
        return Phrase.text(
                        fitting.isEmpty() || dice.oneIn(7)
                                ? "(" + dice.pick(Grammar.forms(type + " constant")) + ")"
                                : dice.pick(fitting).name())
                .typed(type);
    }

    private Optional<String> form(String section) {
        List<String> possible = Grammar.forms(section).stream()
                .filter(form -> HOLE.matcher(form)
                        .results()
                        .noneMatch(hole -> hole.group(1).equals("=")
                                && ofType(hole.group(2)).isEmpty()))
                .toList();
        return possible.isEmpty() ? Optional.empty() : Optional.of(dice.pick(possible));
    }

    private Phrase fill(String form, Map<String, String> bound, int depth) {
        List<Phrase> parts = new ArrayList<>();
        int end = 0;
        for (MatchResult hole : HOLE.matcher(form).results().toList()) {
            parts.add(Phrase.text(form.substring(end, hole.start())));
            String name = hole.group(2);
            parts.add(
                    switch (hole.group(1)) {
                        case "=" ->
                            Phrase.text(bound.computeIfAbsent(
                                    name, type -> dice.pick(ofType(type)).name()));
                        case "?" -> dice.maybe(2, () -> hole(name, bound, depth));
                        default -> hole(name, bound, depth);
                    });
            end = hole.end();
        }
        parts.add(Phrase.text(form.substring(end)));
        return new Phrase(Phrase.Form.ROW, "", parts);
    }

    private Phrase hole(String name, Map<String, String> bound, int depth) {
        if (name.equals("column")) {
            return Phrase.text(dice.pick(columns).name());
        }
        if (Character.isUpperCase(name.charAt(0))) {
            return operand(bound.computeIfAbsent(name, unbound -> type()), depth);
        }
        return Grammar.TYPES.contains(name)
                ? operand(name, depth)
                : fill(form(name).orElseThrow(), bound, depth);
    }

    private List<Column> ofType(String type) {
        return columns.stream().filter(column -> column.type().equals(type)).toList();
    }
}
