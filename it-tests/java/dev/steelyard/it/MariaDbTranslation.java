package dev.steelyard.it;

import dev.steelyard.dialect.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts the plain SQL in which tests make and check tables into MariaDB's. What is written in upper case stays as it is,
 * which is how a test names one of MariaDB's own types.
 *
 * @param primaryKey gives the columns of a table's primary key
 */
record MariaDbTranslation(UnaryOperator<String> primaryKey) {
    private static final Pattern TABLE =
            Pattern.compile("(?s)(create table (?:if not exists )?(\\w+|\"(?:[^\"]|\"\")*\") ?\\()(.*)");
    private static final Pattern COLUMN = Pattern.compile("(?s)(\\w+|\"(?:[^\"]|\"\")*\") +(.*)");
    private static final Pattern INLINE = Pattern.compile(
            "(?s)(.*?) (constraint \\w+ )?(references .*|check ?\\(.*|(?:unique|primary key)(?= |$))(.*)");
    private static final Pattern PARENT = Pattern.compile("references (\\w+)\\b(?! ?\\()");

    String of(String statement) {
        Matcher table = TABLE.matcher(statement);
        String sql = table.matches() ? table.group(1) + definitions(table.group(2), table.group(3)) : statement;
        return sql.replaceAll(
                        "generate_series\\((\\d+), ?(\\d+)\\) (?:as )?(?:\\w+ ?\\()?(\\w+)(?:(?<=\\(\\w)\\))?",
                        "(select cast(place as signed) + $1 - 1 as $3 from json_table(concat('[0', repeat(',0', $2 - $1), ']'), '\\$[*]' columns (place for ordinality)) j) series_$3")
                .replaceAll("([\\w.]+)::(text|date)\\b", "cast($1 as $2)")
                .replaceAll(" as (text|varchar)\\)", " as char)")
                .replaceAll("string_agg\\((.*?), ('[^']*')( order by [^)]*)\\)", "group_concat($1$3 separator $2)")
                .replaceAll("([\\w.]+|\\w+\\(\\w+\\))( desc)? nulls last", "isnull($1), $1$2")
                .replaceAll("([\\w.]+|\\w+\\(\\w+\\))( desc)? nulls first", "isnull($1) desc, $1$2")
                .replaceAll(
                        "(?:timestamptz |timestamp with time zone )?('\\d{4}-\\d\\d-\\d\\d [\\d:.]+)\\+00(?::00)?'",
                        "$1'")
                .replaceAll("'\\\\x(\\p{XDigit}*)'", "x'$1'");
    }

    /** The list that follows the opening parenthesis, and whatever comes after it. */
    private String definitions(String table, String rest) {
        List<String> items = new ArrayList<>();
        List<String> constraints = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (SqlText.Token token : SqlText.tokens(rest)) {
            depth += token.text().equals("(") ? 1 : token.text().equals(")") ? -1 : 0;
            if (depth < 0 || (depth == 0 && token.text().equals(","))) {
                String item = rest.substring(start, token.start()).strip();
                items.add(
                        item.matches("(?si)(constraint|primary|unique|foreign|check|key|index)\\b.*")
                                ? item
                                : column(item, rest, constraints));
                start = token.end();
            }
            if (depth < 0) {
                break;
            }
        }
        items.addAll(constraints);
        String list = String.join(", ", items);
        String own = list.replaceFirst("(?s).*primary key ?\\((.*?)\\).*", "$1");
        return PARENT.matcher(list)
                        .replaceAll(parent -> "$0 ("
                                + (parent.group(1).equals(table) ? own : primaryKey.apply(parent.group(1))) + ")")
                + ")" + rest.substring(start);
    }

    /** A constraint can have a name only if it stands apart from its column. */
    private static String column(String item, String all, List<String> constraints) {
        Matcher column = COLUMN.matcher(item);
        if (!column.matches()) {
            return item;
        }
        String name = column.group(1);
        String definition = column.group(2);
        for (Matcher inline = INLINE.matcher(definition); inline.matches(); inline = INLINE.matcher(definition)) {
            String rule = inline.group(3);
            String columns = "(" + name + ")";
            constraints.add((inline.group(2) == null ? "" : inline.group(2))
                    + (rule.startsWith("references")
                            ? "foreign key " + columns + " " + rule
                            : rule.startsWith("check") ? rule : rule + " " + columns));
            definition = inline.group(1) + inline.group(4);
        }
        // A text without a length cannot be a key.
        String text = all.matches("(?s).*(primary key|unique|references).*") ? "varchar(300)" : "longtext";
        return (name.matches("\\w+") ? '"' + name + '"' : name) + " "
                + definition
                        .replaceFirst("^(text|varchar(?!\\())", text)
                        .replaceFirst("^(timestamptz|timestamp with time zone)", "TIMESTAMP(6)")
                        .replaceFirst("^timestamp\\(", "datetime(")
                        .replaceFirst("^timestamp", "datetime(6)")
                        .replaceFirst("^time\\b(?!\\()", "time(6)")
                        .replaceFirst("^(numeric|decimal)\\b(?! ?\\()", "decimal(65,30)")
                        .replaceFirst("^real", "float")
                        .replaceFirst("^bytea", "longblob")
                        .replaceFirst("^jsonb", "json")
                        .replaceFirst("^(big)?serial", "$1int auto_increment")
                        .replaceFirst("generated (always|by default) as identity", "auto_increment");
    }
}
