package dev.steelyard.it;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One block of a conformance file: typed rows, and expressions over them. it-tests/conformance/README.md has the form. */
record Examples(Form form, List<Input> columns, List<List<String>> rows, List<Example> examples) {
    private static final Splitter CELLS = Splitter.on(" | ").trimResults();
    private static final Pattern EXAMPLE = Pattern.compile("(.+?) +=> +(.+)");
    private static final Pattern WORD = Pattern.compile("'[^']*'|\\w+");

    enum Form {
        GIVEN,
        TABLE,
        GROUP
    }

    record Input(String name, String type) {}

    record Example(String expression, List<String> expected) {
        boolean fails() {
            return expected.get(0).startsWith("ERROR");
        }

        /** Words that the failure must show. */
        String message() {
            return expected.get(0).substring("ERROR".length()).strip();
        }
    }

    static List<Examples> parse(List<String> lines) {
        List<Examples> blocks = new ArrayList<>();
        for (String written : lines) {
            String line = written.replace("<TAB>", "\t").replace("<LF>", "\n");
            Matcher example = EXAMPLE.matcher(written);
            if (line.isBlank() || line.startsWith("#")) {
                continue;
            }
            if (line.matches("(given|table|group) .*")) {
                List<Input> columns = CELLS.splitToStream(line.substring("given ".length()))
                        .map(column -> Splitter.on(' ').limit(2).splitToList(column))
                        .map(parts -> new Input(parts.get(0), parts.get(1)))
                        .toList();
                Form form = Form.valueOf(line.substring(0, "given".length()).toUpperCase(Locale.ROOT));
                blocks.add(new Examples(form, columns, new ArrayList<>(), new ArrayList<>()));
            } else if (example.matches()) {
                blocks.get(blocks.size() - 1)
                        .examples
                        .add(new Example(
                                example.group(1),
                                CELLS.splitToStream(example.group(2))
                                        .map(Examples::canonical)
                                        .toList()));
            } else {
                blocks.get(blocks.size() - 1).rows.add(CELLS.splitToList(line));
            }
        }
        return blocks;
    }

    /** Names an example by all that decides whether it is pushed: its expression, and the types of its columns. */
    String entry(Example example) {
        String used = inputs(example).stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(" | "));
        return example.expression() + (used.isEmpty() ? "" : "  WITH " + used);
    }

    List<Input> inputs(Example example) {
        List<String> words = WORD.matcher(example.expression())
                .results()
                .map(MatchResult::group)
                .toList();
        return columns.stream().filter(column -> words.contains(column.name())).toList();
    }

    /** The expression with one row's values in place of the columns. */
    String withConstants(String expression, int row) {
        return WORD.matcher(expression)
                .replaceAll(word -> Matcher.quoteReplacement(IntStream.range(0, columns.size())
                        .filter(column -> columns.get(column).name().equals(word.group()))
                        .mapToObj(
                                column -> cast(row, column, columns.get(column).type()))
                        .findFirst()
                        .orElse(word.group())));
    }

    /** Numbers are compared by value, and anything else but NULL and the truth values as a quoted text. */
    static String canonical(String cell) {
        if (cell.matches("-?[\\d.]+([eE][+-]?\\d+)?")) {
            return new BigDecimal(cell).stripTrailingZeros().toString();
        }
        return cell.matches("(?s)NULL|ERROR.*|true|false|'.*'") ? cell : "'" + cell + "'";
    }

    private String cast(int row, int column, String type) {
        String cell = rows.get(row).get(column);
        return "cast(" + (cell.equals("NULL") || cell.startsWith("'") ? cell : "'" + cell + "'") + " as " + type + ")";
    }
}
