package dev.steelyard.connector.duckdb;

import java.io.PrintWriter;

/** A Java function's refusal of its arguments. The driver prints an exception as the error, so it prints plainly. */
final class FunctionFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    FunctionFailure(String message) {
        super(message, null, false, false);
    }

    @Override
    public void printStackTrace(PrintWriter writer) {
        writer.print(getMessage());
    }
}
