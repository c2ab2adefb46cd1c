package dev.steelyard.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random masks against PostgreSQL's own {@code to_char}, and random regexes against Java's matcher. */
@Tag("conformance")
class RandomPatternsTest {
    private static final int PATTERNS = Integer.getInteger("patterns", 15);

    private final Random random = new Random(Long.getLong("seed", 1));

    @Test
    void numbersAreWrittenAsPostgresqlWritesThem() {
        Supplier<String> number = () -> BigDecimal.valueOf(random.nextInt(2001) - 1000, random.nextInt(7) - 2)
                .multiply(BigDecimal.valueOf(random.nextInt(8)))
                .toPlainString();
        checkMasks("decimal(14,4)", number, () -> {
            String digits = pick("9", "0")
                    + some(4, () -> pick("9", "9", "0", ",9", ",0"))
                    + pick("", "." + pick("9", "0") + some(3, () -> pick("9", "0")));
            return pick("", "FM")
                    + pick("", "", "$")
                    + pick(digits, digits, "S" + digits, "MI" + digits, digits + "S", digits + "MI", digits + "PR")
                    + pick("", "", "%");
        });
    }

    @Test
    void timesAreWrittenAsPostgresqlWritesThem() {
        Supplier<String> time = () -> LocalDateTime.of(1 + random.nextInt(2500), 12, 25, 0, 0)
                .plusDays(random.nextInt(random.nextBoolean() ? 14 : 365))
                .plusNanos(random.nextLong(86_400_000_000L) * 1000)
                .toString();
        checkMasks(
                "timestamp",
                time,
                () -> "/"
                        + some(
                                8,
                                () -> pick("", "FM")
                                        + pick(
                                                "YYYY YYY YY Y IYYY IW ID IDDD MM DD DDD D WW W Q J CC HH HH12 HH24 MI SS SSSS MS US FF1 FF4 DDth ddTH Month MON mon DAY Dy AM p.m. OF TZH TZ"
                                                        .split(" ", -1))
                                        + pick(" ", "-", "\"at\"")));
    }

    @ParameterizedTest
    @CsvSource({"SAME, full", "H2_SAME, full", "H2_SAME, engine"})
    void regexesMatchAsInJava(Layout layout, String plan) {
        List<String> texts = Stream.generate(
                        () -> some(7, () -> pick("a", "a", "b", "B", "1", " ", "\n", "😀", "é", "]")))
                .limit(40)
                .toList();
        Map<String, Function<String, String>> expected = new LinkedHashMap<>();
        while (expected.size() < PATTERNS * 3) {
            String regex = alternatives(2);
            String flags = pick("", "", "s", "i");
            Pattern java = Pattern.compile("(?d" + flags + ")" + regex.replace("$", "\\z"));
            int group = Math.min(java.matcher("").groupCount(), 1 + random.nextInt(2));
            if (java.matcher("").find()) {
                continue;
            }
            expected.put(
                    "regexp_like(v, '%s', '%s')".formatted(regex, flags),
                    text -> String.valueOf(java.matcher(text).find()));
            expected.put(
                    "regexp_replace(v, '%s', '<$%d>', '%s')".formatted(regex, group, flags),
                    text -> java.matcher(text).replaceAll("<$" + group + ">"));
            expected.put("regexp_extract(v, '%s', %d, '%s')".formatted(regex, group, flags), text -> {
                Matcher match = java.matcher(text);
                return !match.find() ? "null" : match.group(group) == null ? "" : match.group(group);
            });
        }
        try (Workspace workspace = new Workspace(layout)) {
            fill(workspace, "varchar", texts);
            List<String> faults = new ArrayList<>();
            List<String> expressions = new ArrayList<>(expected.keySet());
            if (plan.equals("full")) {
                expressions.removeIf(expression -> derive(workspace, "src", List.of(expression))
                                .command("explain")
                                .status()
                        != 0);
                assertThat(expressions).as("the calls that are pushed").hasSizeGreaterThan(PATTERNS);
            }
            for (JsonNode row : rows(derive(workspace, plan.equals("full") ? "src" : "engine", expressions))) {
                String text = row.get(layout == Layout.SAME ? "v" : "V").asText();
                for (int index = 0; index < expressions.size(); index++) {
                    String wanted = expected.get(expressions.get(index)).apply(text);
                    if (!row.get("e" + index).asText().equals(wanted)) {
                        faults.add(expressions.get(index) + " of '" + text + "' is " + row.get("e" + index) + ", not "
                                + wanted);
                    }
                }
            }
            assertThat(faults).isEmpty();
        }
    }

    private void checkMasks(String type, Supplier<String> value, Supplier<String> mask) {
        List<String> calls = Stream.generate(mask)
                .limit(PATTERNS * 2L)
                .map(one -> "to_char(v, '" + one + "')")
                .toList();
        try (Workspace workspace = new Workspace(Layout.SAME)) {
            fill(workspace, type, Stream.generate(value).limit(40).toList());
            workspace
                    .src()
                    .sql("alter table t rename to given; create view t as select v, "
                            + IntStream.range(0, calls.size())
                                    .mapToObj(index -> calls.get(index) + " as own" + index)
                                    .collect(Collectors.joining(", "))
                            + " from given");
            for (String site : List.of("engine", "src")) {
                List<String> faults = new ArrayList<>();
                for (JsonNode row : rows(derive(workspace, site, calls))) {
                    IntStream.range(0, calls.size())
                            .filter(index -> !row.get("e" + index).equals(row.get("own" + index)))
                            .forEach(index -> faults.add(calls.get(index) + " of " + row.get("v") + " is "
                                    + row.get("e" + index) + ", not " + row.get("own" + index)));
                }
                assertThat(faults).as(site).isEmpty();
            }
        }
    }

    private static void fill(Workspace workspace, String type, List<String> values) {
        workspace
                .src()
                .sql("create table t(v " + type + "); insert into t values ('" + String.join("'), ('", values) + "')");
    }

    private static Workspace derive(Workspace workspace, String site, List<String> expressions) {
        return workspace.flow(IntStream.range(0, expressions.size())
                .mapToObj(index -> "    e" + index + ": " + new TextNode(expressions.get(index)) + "\n")
                .collect(Collectors.joining(
                        "", "steps:\n- read: {connection: src, table: t}\n- at: " + site + "\n  derive:\n", "")));
    }

    private static JsonNode rows(Workspace workspace) {
        JsonNode rows =
                workspace.command("preview", "--limit", "0", "--json").exits(0).json();
        assertThat(rows).isNotEmpty();
        return rows;
    }

    private String alternatives(int depth) {
        return sequence(depth) + (random.nextInt(4) == 0 ? "|" + sequence(depth) : "");
    }

    private String sequence(int depth) {
        Supplier<String> piece = () -> (depth > 0 && random.nextInt(3) == 0
                        ? pick("(", "(", "(?:") + alternatives(depth - 1) + ")"
                        : pick("a", "b", "1", ".", "\\d", "\\w", "\\S", "\\s", "[ab]", "[^a]", "[a-z\\]]", "😀"))
                + pick("", "", "", "", "?", "*", "+", "{2}", "{1,2}", "+?");
        return pick("", "", "", "", "^") + piece.get() + some(2, piece) + pick("", "", "", "", "$");
    }

    private String some(int most, Supplier<String> piece) {
        return Stream.generate(piece).limit(random.nextInt(most + 1)).collect(Collectors.joining());
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
