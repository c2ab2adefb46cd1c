package dev.steelyard.connector.generic;

import dev.steelyard.catalog.Rules;
import dev.steelyard.catalog.Table;
import dev.steelyard.dialect.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Finds the CHECK constraints in a CREATE TABLE. */
final class DeclaredChecks {
    private DeclaredChecks() {}

    static List<Rules.Check> in(String definition, Table table) {
        List<SqlText.Token> tokens = SqlText.tokens(definition);
        List<Rules.Check> checks = new ArrayList<>();
        for (int at = 2; at + 1 < tokens.size(); at++) {
            if (!is(tokens.get(at), "check") || !is(tokens.get(at + 1), "(")) {
                continue;
            }
            List<SqlText.Token> body = inParentheses(tokens, at + 1);
            List<String> words = body.stream().map(DeclaredChecks::bare).toList();
            // One that qualifies a column by its table could not be tried on staged rows.
            if (!body.isEmpty()
                    && Collections.indexOfSubList(words, List.of(table.name().name(), ".")) < 0) {
                String condition = definition.substring(
                        body.get(0).start(), body.get(body.size() - 1).end());
                checks.add(new Rules.Check(
                        is(tokens.get(at - 2), "constraint") ? bare(tokens.get(at - 1)) : "(" + condition + ")",
                        condition,
                        table.columnNames().stream()
                                .filter(column -> words.stream().anyMatch(column::equalsIgnoreCase)
                                        || condition.contains("[" + column + "]"))
                                .toList()));
            }
        }
        return checks;
    }

    private static List<SqlText.Token> inParentheses(List<SqlText.Token> tokens, int opening) {
        int depth = 0;
        for (int at = opening; at < tokens.size(); at++) {
            depth += is(tokens.get(at), "(") ? 1 : is(tokens.get(at), ")") ? -1 : 0;
            if (depth == 0) {
                return tokens.subList(opening + 1, at);
            }
        }
        return List.of();
    }

    private static boolean is(SqlText.Token token, String word) {
        return token.text().equalsIgnoreCase(word);
    }

    private static String bare(SqlText.Token token) {
        return token.text().replaceAll("^[\"`]|[\"`]$", "");
    }
}
