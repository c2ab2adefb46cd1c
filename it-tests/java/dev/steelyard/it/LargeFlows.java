package dev.steelyard.it;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Flows of any length, from src to dw. Each adds to the column x of the 20 rows of facts, and writes id and x to answer. */
public enum LargeFlows {
    /** Derives that replace a column, between filters on it and on the key. */
    CHAIN,
    /** Each derive adds a column, and reads the one before it twice. */
    DOUBLING,
    /** Lookups in the source and joins with the target. */
    LOOKUPS,
    /** The stream parts and is united, again and again. */
    DIAMONDS,
    /** One route, whose outputs meet in one union. */
    WIDE,
    /** A chain that is written after each few steps. */
    WRITES;

    public static final String SOURCE_TABLES = "create table facts(id int primary key, k int, x int);"
            + "create table near(k int primary key, v int); insert into near values (0, 1), (1, 1), (2, 1);"
            + "insert into facts values "
            + IntStream.rangeClosed(1, 20)
                    .mapToObj(id -> "(" + id + ", " + id % 3 + ", " + id + ")")
                    .collect(Collectors.joining(", "));
    public static final String TARGET_TABLES = "create table answer(id int, x int); create table trail(id int, x int);"
            + "create table far(fk int primary key, w int); insert into far values (0, 1), (1, 1), (2, 1)";

    /** The text of a flow with at least so many steps. */
    public String flow(int steps) {
        List<String> lines = new ArrayList<>();
        if (this == LOOKUPS) {
            lines.add("{id: near, read: {connection: src, table: near}}");
            lines.add("{id: far, read: {connection: dw, table: far}}");
        }
        lines.add("read: {connection: src, table: facts}");
        int turns = turns(steps);
        if (this == WIDE) {
            lines.add("{id: parts, route: {" + each(turns, "o#: \"mod(id, " + turns + ") + 1 = #\"") + "}}");
        }
        for (int turn = 1; turn <= turns; turn++) {
            for (String line : turn()) {
                lines.add(line.replace("#", String.valueOf(turn)).replace("@", turn == 1 ? "" : "" + (turn - 1)));
            }
        }
        if (this == WIDE) {
            lines.add("union: [" + each(turns, "b#") + "]");
        }
        lines.add("select: [id, {x: x" + (this == DOUBLING ? turns : "") + "}]");
        lines.add("write: {connection: dw, table: answer}");
        return "steps:\n- " + String.join("\n- ", lines) + "\n";
    }

    /** By how much x exceeds id in each row of the answer. */
    public int gain(int steps) {
        return this == WIDE ? 1 : turns(steps);
    }

    private int turns(int steps) {
        return (steps + turn().size() - 1) / turn().size();
    }

    /** The steps that repeat. # is the number of the turn, and @ that of the one before. */
    private List<String> turn() {
        return switch (this) {
            case CHAIN -> List.of("derive: {x: x + 2}", "filter: x > #", "derive: {x: x - 1}", "filter: id <> -#");
            case DOUBLING -> List.of("derive: {x#: (x@ + x@) / 2 + 1}");
            case LOOKUPS ->
                List.of(
                        "lookup: {with: near, using: [k], fetch: [v]}",
                        "join: {with: far, on: k = fk}",
                        "derive: {x: x + v * w}",
                        "select: [id, k, x]");
            case DIAMONDS ->
                List.of(
                        "{id: top#, derive: {x: x + 1}}",
                        "{id: left#, filter: k = 0}",
                        "{id: right#, from: top#, filter: k <> 0}",
                        "union: [left#, right#]");
            case WIDE -> List.of("{id: b#, from: parts.o#, derive: {x: x + 1}}");
            case WRITES ->
                List.of(
                        "{id: more#, derive: {x: x + 1}}",
                        "{id: kept#, filter: x > #}",
                        "select: [id, x]",
                        "write: {connection: dw, table: trail}");
        };
    }

    private static String each(int count, String item) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> item.replace("#", String.valueOf(number)))
                .collect(Collectors.joining(", "));
    }
}
