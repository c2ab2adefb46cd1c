package dev.steelyard.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steelyard.history.Entry;
import dev.steelyard.history.Ledger;
import dev.steelyard.history.Recalled;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the history holds, and what a plan owes to it. */
public final class HistoryReport {
    private HistoryReport() {}

    public static String contents(Path file, Ledger ledger, boolean json) {
        long counts = count(ledger, Entry.Lesson.class);
        long links = count(ledger, Entry.Link.class);
        return json
                ? JsonReport.line(about(file).put("row_counts", counts).put("links", links)) + "\n"
                : "history     " + file + "\nrow counts  " + Figures.count(counts) + "\nlink speeds "
                        + Figures.count(links) + "\n";
    }

    public static String cleared(Path file, boolean wasThere, boolean json) {
        return json
                ? JsonReport.line(about(file).put("cleared", wasThere)) + "\n"
                : (wasThere ? "Deleted the history " : "There is no history at ") + file + "\n";
    }

    static Stream<String> lines(Recalled recalled) {
        return Stream.of(
                        recalled.rows().stream()
                                .filter(rows -> rows.rows() != rows.modelled())
                                .map(rows -> rows.step() + ": " + Figures.rows(rows.rows()) + " rather than "
                                        + Figures.count(rows.modelled()) + ", going by "
                                        + (rows.counted() ? "its count " : "a later step's count ") + ago(rows.age())),
                        recalled.links().stream()
                                .map(link -> link.site() + ": transfers " + (link.reading() ? "from" : "to")
                                        + " it were slow, so they count as "
                                        + Figures.bytes(Math.round(link.bytesPerSecond()))
                                        + " a second; calibrate measures it better"),
                        recalled.lastRun().stream()
                                .map(run ->
                                        "the last run, " + ago(run.age()) + ", took " + Figures.seconds(run.time())))
                .flatMap(Function.identity());
    }

    static ObjectNode addTo(ObjectNode json, Recalled recalled) {
        for (JsonNode step : json.get("steps")) {
            ((ObjectNode) step)
                    .put("from_history", recalled.changes(step.get("id").asText()));
        }
        ObjectNode history = json.putObject("history");
        ArrayNode estimates = history.putArray("estimates");
        for (Recalled.Rows rows : recalled.rows()) {
            estimates
                    .addObject()
                    .put("step", rows.step())
                    .put("rows", rows.rows())
                    .put("rows_without", rows.modelled())
                    .put("counted", rows.counted());
        }
        ArrayNode links = history.putArray("links");
        for (Recalled.Link link : recalled.links()) {
            links.addObject()
                    .put("site", link.site())
                    .put("direction", link.reading() ? "from" : "to")
                    .put("bytes_per_second", Math.round(link.bytesPerSecond()));
        }
        history.put(
                "last_run_seconds",
                recalled.lastRun().map(run -> run.time().toMillis() / 1000.0).orElse(null));
        return json;
    }

    private static ObjectNode about(Path file) {
        return JsonReport.MAPPER.createObjectNode().put("file", file.toString());
    }

    private static long count(Ledger ledger, Class<? extends Entry> kind) {
        return ledger.entries().stream().filter(kind::isInstance).count();
    }

    private static String ago(Duration age) {
        if (age.toMinutes() < 2) {
            return "just now";
        }
        return (age.toHours() < 2
                        ? age.toMinutes() + " minutes"
                        : age.toDays() < 2 ? age.toHours() + " hours" : age.toDays() + " days")
                + " ago";
    }
}
