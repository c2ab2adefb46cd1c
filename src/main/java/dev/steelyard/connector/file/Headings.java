package dev.steelyard.connector.file;

import com.google.common.base.CharMatcher;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileProblem;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Matches a flow's column names to a file's. */
final class Headings {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\h\\v_-]+");

    /** From the closest likeness to the loosest, in which "Unit Price" is unit_price. */
    private static final List<UnaryOperator<String>> FORMS =
            List.of(UnaryOperator.identity(), Headings::folded, Headings::runOn);

    private Headings() {}

    /** The positions of the headings that are most like the name. */
    static List<Integer> find(List<String> headings, String name) {
        return FORMS.stream()
                .map(form -> IntStream.range(0, headings.size())
                        .filter(index -> form.apply(headings.get(index)).equals(form.apply(name)))
                        .boxed()
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    static List<Integer> positions(DataFile file, List<String> headings, List<String> names) {
        return names.stream().map(name -> position(file, headings, name)).toList();
    }

    /** How many of the names are among the headings. */
    static long found(List<String> headings, List<String> names) {
        Set<String> present = headings.stream().map(Headings::runOn).collect(Collectors.toSet());
        return names.stream().map(Headings::runOn).filter(present::contains).count();
    }

    /** Gives a name to each heading that has none. */
    static List<String> named(List<String> headings) {
        return IntStream.range(0, headings.size())
                .mapToObj(index -> headings.get(index).isEmpty() ? "column_" + (index + 1) : headings.get(index))
                .toList();
    }

    static String folded(String name) {
        return Normalizer.normalize(CharMatcher.whitespace().trimFrom(name), Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT);
    }

    private static String runOn(String name) {
        return BETWEEN_WORDS.matcher(folded(name)).replaceAll("");
    }

    private static int position(DataFile file, List<String> headings, String name) {
        List<Integer> found = find(headings, name);
        if (found.isEmpty()) {
            throw new FileProblem(
                    Code.UNKNOWN_COLUMN,
                    file.name(),
                    "has no column \"" + name + "\"",
                    Hints.choose(name, headings, "file's columns"));
        }
        if (found.size() > 1) {
            throw new FileProblem(
                    Code.AMBIGUOUS_NAME,
                    file.name(),
                    "has " + found.size() + " columns named \"" + name + "\"",
                    "rename one, or take columns by position with header: false and skip_lines");
        }
        return found.get(0);
    }
}
