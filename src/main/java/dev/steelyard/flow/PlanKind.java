package dev.steelyard.flow;

import java.util.Locale;

/** The five plans. */
public enum PlanKind {
    ENGINE,
    SOURCE,
    TARGET,
    FULL,
    BALANCED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
