package dev.steelyard.algebra.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import dev.steelyard.algebra.expression.RegexTree.Anchor;
import dev.steelyard.algebra.expression.RegexTree.Characters;
import dev.steelyard.algebra.expression.RegexTree.Choice;
import dev.steelyard.algebra.expression.RegexTree.Repeat;
import dev.steelyard.algebra.expression.RegexTree.Sequence;
import dev.steelyard.dialect.RegexSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a well-formed regex, if it lies in the subset that databases share. */
final class RegexParser {
    /** PostgreSQL's limit on a count. */
    private static final int MOST_REPEATS = 255;

    private static final Pattern QUANTIFIER = Pattern.compile("[?*+]|\\{([0-9]{1,3})(,([0-9]{0,3}))?}");
    /** Each class as the first and last characters of its runs. */
    private static final Map<String, String> CLASSES = Map.ofEntries(
            Map.entry("\\d", "09"),
            Map.entry("\\w", "09AZ__az"),
            Map.entry("\\s", "\t\r  "),
            Map.entry("[:digit:]", "09"),
            Map.entry("[:alpha:]", "AZaz"),
            Map.entry("[:alnum:]", "09AZaz"),
            Map.entry("[:upper:]", "AZ"),
            Map.entry("[:lower:]", "az"),
            Map.entry("[:space:]", "\t\r  "),
            Map.entry("[:xdigit:]", "09AFaf"),
            Map.entry("[:punct:]", "!/:@[`{~"));

    private final String pattern;
    private final String flags;
    private int at;
    private boolean portable;

    private RegexParser(String pattern, String flags) {
        this.pattern = pattern;
        this.flags = flags;
        boolean ascii = pattern.chars().allMatch(character -> character < 128);
        this.portable = !flags.contains("m") && !pattern.contains("&&") && (ascii || !RegexSyntax.ignoresCase(flags));
    }

    static Optional<RegexTree> parse(String pattern, String flags) {
        RegexParser parser = new RegexParser(pattern, flags);
        RegexTree tree = parser.choice("");
        return parser.portable ? Optional.of(tree) : Optional.empty();
    }

    private RegexTree choice(String opening) {
        List<RegexTree> alternatives = new ArrayList<>();
        do {
            List<RegexTree> parts = new ArrayList<>();
            while (portable && at < pattern.length() && "|)".indexOf(pattern.charAt(at)) < 0) {
                parts.add(repeated(atom()));
            }
            alternatives.add(new Sequence(parts));
        } while (take("|"));
        portable &= opening.isEmpty() || take(")");
        return new Choice(opening, alternatives);
    }

    private RegexTree atom() {
        if (take("(?:")) {
            return choice("(?:");
        }
        if (take("(")) {
            return choice("(");
        }
        if (take("^") || take("$")) {
            return new Anchor(pattern.charAt(at - 1) == '^');
        }
        if (take(".")) {
            return new Characters(flags.contains("s") ? RegexTree.NOTHING : Characters.between('\n', '\n'), true);
        }
        if (take("[")) {
            return bracket();
        }
        for (String shorthand : List.of("\\d", "\\w", "\\s")) {
            if (take(shorthand) || take(shorthand.toUpperCase(Locale.ROOT))) {
                return new Characters(named(shorthand), !pattern.startsWith(shorthand, at - 2));
            }
        }
        portable &= "?*+{".indexOf(pattern.charAt(at)) < 0;
        int character = character();
        return characters(Characters.between(character, character), false);
    }

    private RegexTree bracket() {
        boolean negated = take("^");
        ImmutableRangeSet<Integer> listed = RegexTree.NOTHING;
        do {
            listed = listed.union(member());
        } while (portable && !take("]"));
        return characters(listed, negated);
    }

    private ImmutableRangeSet<Integer> member() {
        for (String name : CLASSES.keySet()) {
            if (take(name)) {
                return named(name);
            }
        }
        portable &= !pattern.startsWith("[", at);
        int low = character();
        int high = !pattern.startsWith("-]", at) && take("-") ? character() : low;
        portable &= low <= high;
        return Characters.between(low, Math.max(low, high));
    }

    private int character() {
        boolean escaped = take("\\");
        if (at == pattern.length()) {
            portable = false;
            return ' ';
        }
        int character = pattern.codePointAt(at);
        at += Character.charCount(character);
        int control = "tnfr".indexOf(character);
        if (escaped && control >= 0) {
            return "\t\n\f\r".charAt(control);
        }
        portable &= !escaped || !Character.isLetterOrDigit(character);
        return character;
    }

    private RegexTree characters(ImmutableRangeSet<Integer> listed, boolean negated) {
        ImmutableRangeSet<Integer> all = listed;
        for (int lower = 'a'; lower <= 'z' && RegexSyntax.ignoresCase(flags); lower++) {
            int upper = Character.toUpperCase(lower);
            if (listed.contains(lower) || listed.contains(upper)) {
                all = all.union(Characters.between(lower, lower)).union(Characters.between(upper, upper));
            }
        }
        return new Characters(all, negated);
    }

    private RegexTree repeated(RegexTree body) {
        Matcher count = QUANTIFIER.matcher(pattern).region(at, pattern.length());
        if (!count.lookingAt()) {
            return body;
        }
        at = count.end();
        String written = count.group();
        int fewest = count.group(1) != null ? Integer.parseInt(count.group(1)) : written.equals("+") ? 1 : 0;
        int most = written.equals("?") ? 1 : Integer.MAX_VALUE;
        if (count.group(1) != null && !"".equals(count.group(3))) {
            most = count.group(3) == null ? fewest : Integer.parseInt(count.group(3));
        }
        Repeat repeat = new Repeat(body, written, fewest, most, take("?"));
        // Engines differ on a repeat that matches nothing, and some take for ever over (a+)+.
        portable &= most > 0
                && !body.mayBeEmpty()
                && copies(repeat) <= MOST_REPEATS
                && (most <= MOST_REPEATS || body.isDecisive(body.first()));
        return repeat;
    }

    private static long copies(RegexTree tree) {
        long inner = tree.parts().stream().mapToLong(RegexParser::copies).max().orElse(1);
        return tree instanceof Repeat repeat
                ? inner * (repeat.most() == Integer.MAX_VALUE ? Math.max(1, repeat.fewest()) : repeat.most())
                : inner;
    }

    private static ImmutableRangeSet<Integer> named(String name) {
        String ends = requireNonNull(CLASSES.get(name));
        return IntStream.range(0, ends.length() / 2)
                .mapToObj(run -> Characters.between(ends.charAt(2 * run), ends.charAt(2 * run + 1)))
                .reduce(RegexTree.NOTHING, ImmutableRangeSet::union);
    }

    private boolean take(String expected) {
        boolean found = pattern.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }
}
