package dev.steelyard.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.steelyard.flow.Step;
import dev.steelyard.history.Recalled;
import dev.steelyard.plan.Plan;
import dev.steelyard.run.Comparison;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;

/**
 * Plans and comparisons as one page that needs no other file. Users' text enters it only as JSON, which its script shows
 * as text, and its policy lets nothing run or load but that script and its style sheet.
 */
public final class HtmlReport {
    private HtmlReport() {}

    public static String explain(String flow, List<Step> steps, Plan plan, Recalled recalled) {
        return page(PageData.explain(flow, steps, plan, recalled));
    }

    public static String compare(String flow, List<Step> steps, Comparison comparison) {
        return page(PageData.compare(flow, steps, comparison));
    }

    private static String page(ObjectNode data) {
        String style = resource("page.css");
        String script = Stream.of("parts.js", "viewport.js", "graph.js", "panel.js", "plans.js", "page.js")
                .map(HtmlReport::resource)
                .collect(Collectors.joining("\n"));
        Map<String, String> holes = Map.of(
                "style", style,
                "style-hash", hash(style),
                "script", script,
                "script-hash", hash(script),
                // Only a "<" can end the element that holds the data.
                "data", JsonReport.line(data).replace("<", "\\u003c"));
        return new StringSubstitutor(holes).setDisableSubstitutionInValues(true).replace(resource("page.html"));
    }

    /** A browser hashes a script after making its line ends LF, whatever they were checked out as. */
    private static String resource(String name) {
        try {
            return Resources.toString(Resources.getResource(HtmlReport.class, name), StandardCharsets.UTF_8)
                    .replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String text) {
        return Base64.getEncoder()
                .encodeToString(Hashing.sha256()
                        .hashString(text, StandardCharsets.UTF_8)
                        .asBytes());
    }
}
