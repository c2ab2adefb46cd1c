package dev.steelyard.random;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A piece of a flow's text that remembers how it was put together, and so knows its simpler forms. */
record Phrase(Form form, String label, List<Phrase> parts) {
    static final Phrase NOTHING = text("");

    enum Form {
        /** The label, as it is. */
        TEXT,
        /** The label, where it names a new column. */
        NEW_NAME,
        /** The parts, one after another. */
        ROW,
        /** The parts with the label between them. One is enough. */
        LIST,
        /** A part that may be left out. */
        OPTIONAL,
        /** A part as a YAML string. */
        QUOTED,
        /** An expression of the type that the label names. */
        VALUE,
        /** A part that may rightly fail the run. */
        RISK
    }

    static Phrase text(String text) {
        return new Phrase(Form.TEXT, text, List.of());
    }

    /** Each # of the pattern stands for the next argument: a phrase, a list with commas, or anything else as text. */
    static Phrase of(String pattern, Object... arguments) {
        List<Phrase> parts = new ArrayList<>();
        List<String> texts = Splitter.on('#').splitToList(pattern);
        for (int index = 0; index < arguments.length; index++) {
            parts.add(text(texts.get(index)));
            parts.add(from(arguments[index]));
        }
        parts.add(text(texts.get(arguments.length)));
        return new Phrase(Form.ROW, "", parts);
    }

    static Phrase list(String separator, List<?> items) {
        return new Phrase(Form.LIST, separator, items.stream().map(Phrase::from).toList());
    }

    static Phrase newName(String name) {
        return new Phrase(Form.NEW_NAME, name, List.of());
    }

    static Phrase optional(Phrase part) {
        return new Phrase(Form.OPTIONAL, "", List.of(part));
    }

    Phrase quoted() {
        return new Phrase(Form.QUOTED, "", List.of(this));
    }

    Phrase risky() {
        return new Phrase(Form.RISK, "", List.of(this));
    }

    Phrase typed(String type) {
        return new Phrase(Form.VALUE, type, List.of(this));
    }

    /** This phrase and all within it. */
    Stream<Phrase> all() {
        return Stream.concat(Stream.of(this), parts.stream().flatMap(Phrase::all));
    }

    Phrase withTexts(UnaryOperator<String> change) {
        return form == Form.TEXT
                ? text(change.apply(label))
                : new Phrase(
                        form,
                        label,
                        parts.stream().map(part -> part.withTexts(change)).toList());
    }

    /** The phrases that differ from this by one cut, the largest cuts first. */
    List<Phrase> simpler() {
        List<Phrase> simpler = new ArrayList<>(cuts());
        for (int index = 0; index < parts.size(); index++) {
            for (Phrase part : parts.get(index).simpler()) {
                simpler.add(new Phrase(form, label, Edits.with(parts, index, part)));
            }
        }
        return simpler;
    }

    @Override
    public String toString() {
        String joined =
                parts.stream().map(Phrase::toString).collect(Collectors.joining(form == Form.LIST ? label : ""));
        return switch (form) {
            case TEXT, NEW_NAME -> label;
            case QUOTED -> new TextNode(joined).toString();
            case ROW, LIST, OPTIONAL, VALUE, RISK -> joined;
        };
    }

    private List<Phrase> cuts() {
        return switch (form) {
            case OPTIONAL -> List.of(NOTHING);
            case LIST ->
                IntStream.range(0, parts.size() > 1 ? parts.size() : 0)
                        .mapToObj(index -> new Phrase(form, label, Edits.without(parts, index)))
                        .toList();
            case VALUE ->
                Stream.concat(
                                Stream.of(text(
                                        "(" + Grammar.forms(label + " constant").get(0) + ")")),
                                all().skip(1).filter(inner -> inner.form == Form.VALUE && inner.label.equals(label)))
                        .toList();
            case TEXT, NEW_NAME, ROW, QUOTED, RISK -> List.of();
        };
    }

    private static Phrase from(Object argument) {
        if (argument instanceof List<?> items) {
            return list(", ", items);
        }
        return argument instanceof Phrase phrase ? phrase : text(argument.toString());
    }
}
