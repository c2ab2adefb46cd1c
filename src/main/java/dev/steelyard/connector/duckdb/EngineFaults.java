package dev.steelyard.connector.duckdb;

import dev.steelyard.connector.jdbc.Faults;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps the first lines of DuckDB's errors, which go on to quote the statement or a line of a file. */
final class EngineFaults implements Faults {
    private static final Pattern CATEGORY = Pattern.compile("^([A-Za-z ]+ Error: )+");
    private static final Pattern STATEMENT = Pattern.compile("LINE \\d+:.*");

    @Override
    public boolean isPassing(SQLException failure) {
        return false; // Nobody else uses this database, and no network leads to it.
    }

    @Override
    public String message(SQLException failure) {
        return CATEGORY.matcher(String.valueOf(failure.getMessage()))
                .replaceFirst("")
                .replaceFirst("(?s)\nOriginal Line:.*?(?=\nError when|\nExpected Number|$)", "")
                .lines()
                .takeWhile(line -> !line.isBlank() && !STATEMENT.matcher(line).matches())
                .limit(2)
                .collect(Collectors.joining("\n"));
    }
}
