package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** What a command gave: its exit status, standard output and standard error. */
public record Result(int status, String out, String err) {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    /** Checks the exit status, and that no stack trace reached the user. */
    public Result exits(int expected) {
        assertThat(status).as("the exit status, after%n%s%s", err, out).isEqualTo(expected);
        assertThat(err).doesNotContainPattern("(?m)^\\s+at [\\w.$/]+\\(");
        return this;
    }

    public JsonNode json() {
        try {
            return MAPPER.readTree(out);
        } catch (JsonProcessingException e) {
            throw new AssertionError("standard output is not one JSON value:\n" + out, e);
        }
    }

    /** Where each step ran, by its id. Several sites are joined by +. */
    public Map<String, String> sites() {
        Map<String, String> sites = new LinkedHashMap<>();
        for (JsonNode step : json().required("steps")) {
            sites.put(
                    step.get("id").asText(),
                    step.get("sites").valueStream().map(JsonNode::asText).collect(Collectors.joining("+")));
        }
        return sites;
    }

    public long rowsMoved() {
        return json().required("transfers")
                .valueStream()
                .mapToLong(transfer -> transfer.get("rows").asLong())
                .sum();
    }
}
