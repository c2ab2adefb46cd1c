package dev.steelyard.history;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The entries of the history, and their text. */
public final class Ledger {
    static final int MOST_ENTRIES = 5000;

    private static final String HEADING = "steelyard-history ";
    private static final int FORMAT = 1;
    private static final HexFormat HEX = HexFormat.of();

    public enum Condition {
        SOUND,
        /** The lines that could be read are kept. */
        DAMAGED,
        /** A later release wrote it, so it must be left as it is. */
        NEWER
    }

    /** What one run has to add, and the keys of the entries that this makes needless. */
    public record Update(List<Entry> entries, List<Object> superseded) {}

    private final Map<Object, Entry> entries = new LinkedHashMap<>();
    private Condition condition = Condition.SOUND;

    /** An empty text is an empty history. */
    public Ledger(String text) {
        List<String> lines = text.replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        if (!lines.isEmpty() && !lines.get(0).equals(HEADING + FORMAT)) {
            condition = lines.get(0).matches(HEADING + "\\d.*") ? Condition.NEWER : Condition.DAMAGED;
            return;
        }
        for (String line : lines.subList(Math.min(1, lines.size()), lines.size())) {
            try {
                Entry entry = entry(line);
                entries.put(entry.key(), entry);
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                condition = Condition.DAMAGED;
            }
        }
    }

    public Condition condition() {
        return condition;
    }

    public Collection<Entry> entries() {
        return entries.values();
    }

    <T extends Entry> Optional<T> find(Class<T> kind, Object key) {
        return Optional.ofNullable(entries.get(key)).filter(kind::isInstance).map(kind::cast);
    }

    /** The text after an update, newest first, without what is too old or too much. */
    public String with(Update update, Instant now) {
        Map<Object, Entry> merged = new LinkedHashMap<>();
        update.entries().forEach(entry -> merged.put(entry.key(), entry));
        Set<Object> superseded = new HashSet<>(update.superseded());
        entries.values().stream()
                .filter(entry -> !superseded.contains(entry.key()))
                .forEach(entry -> merged.putIfAbsent(entry.key(), entry));
        return merged.values().stream()
                .filter(entry -> entry.weight(now) > 0)
                .sorted(Comparator.comparing(Entry::time).reversed())
                .limit(MOST_ENTRIES)
                .map(entry -> line(entry) + "\n")
                .collect(Collectors.joining("", HEADING + FORMAT + "\n", ""));
    }

    private static Entry entry(String line) {
        List<String> words = Splitter.on(' ').splitToList(line);
        Instant time = Instant.ofEpochSecond(Integer.toUnsignedLong(Integer.parseUnsignedInt(words.get(1))));
        return switch (words.get(0)) {
            case "rows" ->
                new Entry.Lesson(
                        new Fingerprint(digest(words.get(2)), digest(words.get(3)), digest(words.get(4))),
                        time,
                        digest(words.get(5)),
                        number(words.get(6)),
                        number(words.get(7)),
                        numbers(words.get(8)),
                        words.get(9).equals("-") ? List.of() : numbers(words.get(9)));
            case "link" -> new Entry.Link(words.get(2), time, number(words.get(3)));
            case "run" -> new Entry.Run(digest(words.get(2)), time, number(words.get(3)));
            default -> new Entry.Unknown(line, time);
        };
    }

    private static String line(Entry entry) {
        String time = String.valueOf(entry.time().getEpochSecond());
        if (entry instanceof Entry.Lesson lesson) {
            return String.join(
                    " ",
                    "rows",
                    time,
                    HEX.toHexDigits(lesson.key().shape()),
                    HEX.toHexDigits(lesson.key().constants()),
                    HEX.toHexDigits(lesson.key().dates()),
                    HEX.toHexDigits(lesson.own()),
                    text(lesson.rows()),
                    text(lesson.share()),
                    texts(lesson.basis()),
                    lesson.counts().isEmpty() ? "-" : texts(lesson.counts()));
        }
        if (entry instanceof Entry.Link link) {
            return String.join(" ", "link", time, link.key(), text(link.nanoseconds()));
        }
        return entry instanceof Entry.Run run
                ? String.join(" ", "run", time, HEX.toHexDigits(run.key()), text(run.seconds()))
                : entry.key().toString();
    }

    private static long digest(String word) {
        return HexFormat.fromHexDigitsToLong(word);
    }

    /** Each one is divided by, or multiplies an estimate. */
    private static double number(String word) {
        double number = Double.parseDouble(word);
        if (!(number > 0 && number <= Float.MAX_VALUE)) {
            throw new NumberFormatException(word);
        }
        return number;
    }

    private static List<Double> numbers(String word) {
        return Splitter.on(',').splitToStream(word).map(Ledger::number).toList();
    }

    private static String text(double number) {
        double bounded = number >= Float.MIN_NORMAL ? Math.min(number, Float.MAX_VALUE / 2) : Float.MIN_NORMAL;
        return BigDecimal.valueOf(bounded)
                .round(new MathContext(10))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String texts(List<Double> numbers) {
        return numbers.stream().map(Ledger::text).collect(Collectors.joining(","));
    }
}
