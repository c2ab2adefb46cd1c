package dev.steelyard.it;

import java.util.Locale;

/** A kind of database that the tests run on. */
public enum Product {
    POSTGRESQL,
    H2,
    MARIADB;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    Database emptyDatabase() {
        return switch (this) {
            case POSTGRESQL -> PostgresDatabase.empty();
            case H2 -> H2Database.empty();
            case MARIADB -> MariaDbDatabase.empty();
        };
    }
}
