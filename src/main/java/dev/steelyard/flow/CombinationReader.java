package dev.steelyard.flow;

import java.util.List;

/** Reads the operations that have several inputs. */
final class CombinationReader {
    private static final Words MATCH = Words.of("with", "on", "using");
    private static final Words JOIN = MATCH.and(Words.of("type"));
    private static final Words LOOKUP =
            MATCH.and(Words.of("fetch", "multiple", "missing")).andLater("order_by", "defaults", "cache");
    private static final Words MULTIPLE = Words.of("error").andLater("first", "last", "any", "all");

    private CombinationReader() {}

    static Operation join(Value body, Mentions mentions) {
        Settings settings = body.settings(JOIN);
        mentions.input(settings.get("with").text());
        Operation.Join.Type type = settings.choice("type", Operation.Join.Type.INNER);
        if (body.scope().isBroken() && settings.has("type") && !settings.has("on") && !settings.has("using")) {
            return new Operation.Broken(); // The type may be a misspelled cross, which needs neither.
        }
        if (type != Operation.Join.Type.CROSS) {
            return new Operation.Join(type, match(settings));
        }
        for (String key : List.of("on", "using")) {
            settings.forbid(key, "in a cross join", "remove it, or use type: inner");
        }
        return new Operation.Join(type, new Operation.Match(null, List.of()));
    }

    static Operation lookup(Value body, Mentions mentions) {
        Settings settings = body.settings(LOOKUP);
        mentions.input(settings.get("with").text());
        settings.find("multiple").ifPresent(multiple -> multiple.word(MULTIPLE));
        return new Lookup(
                match(settings),
                ColumnLists.picks(settings.get("fetch")),
                settings.choice("missing", Lookup.Missing.KEEP, "reject"));
    }

    static Operation union(Value body, Mentions mentions) {
        body.each(Value::text).forEach(mentions::input);
        return new Operation.Union();
    }

    private static Operation.Match match(Settings settings) {
        settings.requireOne("on", "using");
        return new Operation.Match(
                settings.textOrNull("on"),
                settings.find("using").map(using -> using.each(Value::name)).orElse(List.of()));
    }
}
