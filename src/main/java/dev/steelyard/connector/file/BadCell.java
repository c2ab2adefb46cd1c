package dev.steelyard.connector.file;

import dev.steelyard.catalog.Kind;

/** A text that is no value of its column. The message follows the text, as in "is not a valid date". */
final class BadCell extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadCell(String complaint) {
        super(complaint, null, false, false);
    }

    static BadCell invalid(Kind kind, String hint) {
        return new BadCell("is not a valid " + kind.label() + hint);
    }
}
