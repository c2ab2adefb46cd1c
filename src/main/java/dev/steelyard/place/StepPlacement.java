package dev.steelyard.place;

import java.util.List;

/** Where a step runs, and why. A step has several sites if it was split, and none if nothing needs it. */
public record StepPlacement(String id, String kind, List<String> sites, String reason, long estimatedRows) {
    StepPlacement because(String more) {
        return new StepPlacement(id, kind, sites, more + "; " + reason, estimatedRows);
    }
}
