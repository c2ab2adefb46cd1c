package dev.steelyard.cli;

import dev.steelyard.diagnostic.Hints;
import dev.steelyard.flow.PlanKind;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** Reads option values, with messages that say what is wanted. */
final class Converters {
    private Converters() {}

    static PlanKind plan(String written) {
        List<String> labels =
                Arrays.stream(PlanKind.values()).map(PlanKind::label).toList();
        if (!labels.contains(written.strip().toLowerCase(Locale.ROOT))) {
            throw new TypeConversionException(
                    "there is no plan \"" + written + "\"; " + Hints.choose(written, labels, "plans"));
        }
        return PlanKind.valueOf(written.strip().toUpperCase(Locale.ROOT));
    }

    /** A time with no offset is in UTC. */
    static Instant instant(String written) {
        try {
            String local = (written.length() == "2024-05-03".length() ? written + "T00:00" : written).replace(' ', 'T');
            return OffsetDateTime.parse(local.matches(".*T.*[Z+-].*") ? local : local + "Z")
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new TypeConversionException("\"" + written + "\" is not a time like 2024-05-03T06:00:00Z");
        }
    }
}
