package dev.steelyard.catalog;

import java.util.Locale;

/** The types of the flow language, without their lengths and scales. */
public enum Kind {
    BOOLEAN,
    SMALLINT,
    INTEGER,
    BIGINT,
    /** At most 38 digits, with a declared scale. */
    DECIMAL,
    /** A decimal with no declared scale, or of more than 38 digits. */
    NUMERIC,
    REAL,
    DOUBLE,
    TEXT,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    UUID,
    BYTES,
    /** Travels as the text of a PostgreSQL array, such as {@code {1,NULL,"a b"}}. */
    ARRAY,
    /** JSON and whatever else only passes through. It is held as its text from the read to the write. */
    OTHER,
    /** The type of a bare NULL, until something gives it another. It is held as text. */
    NULL;

    public boolean isInteger() {
        return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isExact() {
        return isInteger() || this == DECIMAL || this == NUMERIC;
    }

    public boolean isFloating() {
        return this == REAL || this == DOUBLE;
    }

    public boolean isNumber() {
        return isExact() || isFloating();
    }

    public boolean hasDate() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }

    public boolean isSortable() {
        return this != ARRAY && this != OTHER && this != NULL;
    }

    /** The name that dialect files and messages use. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
