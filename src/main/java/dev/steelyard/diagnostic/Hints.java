package dev.steelyard.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Hints for a name that was not found. */
public final class Hints {
    private static final int MOST_LISTED = 16;

    private Hints() {}

    /** The likely name if one is close, and otherwise the choices, which are called by the plural noun. */
    public static String choose(String wrong, Collection<String> choices, String noun) {
        return closest(wrong, choices)
                .map(name -> "did you mean \"" + name + "\"?")
                .orElseGet(() -> list(choices, noun));
    }

    public static Optional<String> closest(String wrong, Collection<String> choices) {
        int tolerated = wrong.length() <= 3 ? wrong.length() / 2 : Math.max(2, wrong.length() / 3);
        return choices.stream()
                .filter(choice -> distance(wrong, choice) <= tolerated)
                .min(Comparator.comparingInt((String choice) -> distance(wrong, choice))
                        // Two swapped letters count as two edits, but are the likelier slip.
                        .thenComparing(choice -> !letters(choice).equals(letters(wrong)))
                        .thenComparing(Comparator.naturalOrder()));
    }

    public static String list(Collection<String> choices, String noun) {
        if (choices.isEmpty()) {
            return "there are no " + noun;
        }
        String shown = choices.stream().limit(MOST_LISTED).collect(Collectors.joining(", "));
        return "the " + noun + " are " + shown
                + (choices.size() > MOST_LISTED ? " and " + (choices.size() - MOST_LISTED) + " more" : "");
    }

    private static int distance(String a, String b) {
        return LevenshteinDistance.getDefaultInstance().apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
    }

    private static List<Integer> letters(String word) {
        return word.chars().sorted().boxed().toList();
    }
}
