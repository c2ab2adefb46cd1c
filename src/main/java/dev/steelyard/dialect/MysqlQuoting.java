package dev.steelyard.dialect;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the strings and comments that MySQL ends elsewhere than standard SQL would, into forms on which both agree. */
final class MysqlQuoting {
    private static final Pattern PIECE = Pattern.compile(
            "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|#[^\\n]*|--(?=\\s)[^\\n]*|-(?=-\\S)|/\\*.*?\\*/",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private MysqlQuoting() {}

    static String standardized(String sql) {
        return PIECE.matcher(sql).replaceAll(piece -> Matcher.quoteReplacement(standardizedPiece(piece.group())));
    }

    private static String standardizedPiece(String piece) {
        String opening = piece.substring(0, 1);
        return switch (opening) {
            case "'", "\"" ->
                ESCAPE.matcher(piece).replaceAll(escape -> escape.group(1).equals(opening) ? "$1$1" : "$0");
            case "#" -> "-- " + piece.substring(1);
            // Two minus signs start a comment only before a blank.
            case "-" -> piece.length() == 1 ? "- " : piece;
            // Comments do not nest.
            case "/" -> "/*" + piece.substring(2).replace("/*", "/ *");
            default -> piece;
        };
    }
}
