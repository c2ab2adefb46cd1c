package dev.steelyard.flow;

import com.google.common.base.Ascii;
import dev.steelyard.diagnostic.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads only the rows whose column is above the mark of the last committed run. */
public record Incremental(Name column, @Nullable Overlap overlap) {
    private static final Words KEYS = Words.of("column", "overlap");
    private static final Pattern OVERLAP = Pattern.compile(
            "(\\d{1,18}(?:\\.\\d{1,18})?)|(\\d{1,9}) *(?:([smhdw])|(second|minute|hour|day|week|month)s?)");
    private static final List<String> UNITS = List.of("second", "minute", "hour", "day", "week", "month");

    /** How far below the mark a read starts: a number, or so many of a unit of time. */
    public record Overlap(String amount, @Nullable String unit, Span span) {}

    static Incremental read(Value value) {
        if (!value.isMapping()) {
            return new Incremental(value.name(), null);
        }
        Settings settings = value.settings(KEYS);
        return new Incremental(
                settings.get("column").name(),
                settings.find("overlap").flatMap(Incremental::overlap).orElse(null));
    }

    private static Optional<Overlap> overlap(Value value) {
        // SQL's own spelling, interval '5' minute, comes to the same.
        Matcher form = OVERLAP.matcher(Ascii.toLowerCase(value.text().value()).replaceAll("^interval +|'", ""));
        if (!form.matches()) {
            value.refuse("a number or a length of time", "write it like 100, 30s, 5m, 2h or 1d");
            return Optional.empty();
        }
        if (form.group(1) != null) {
            return Optional.of(new Overlap(form.group(1), null, value.span()));
        }
        String start = form.group(form.group(3) != null ? 3 : 4);
        return UNITS.stream()
                .filter(unit -> unit.startsWith(start))
                .findFirst()
                .map(unit -> new Overlap(form.group(2), unit, value.span()));
    }
}
