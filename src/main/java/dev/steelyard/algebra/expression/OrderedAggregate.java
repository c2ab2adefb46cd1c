package dev.steelyard.algebra.expression;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A primitive aggregate whose last arguments are sort keys. Their directions are part of its operator's name, as in
 * {@code string_agg:desc-first:asc-last}, so that two orders are two calls to whatever compares or copies calls.
 */
public record OrderedAggregate(String primitive, List<Direction> directions) {
    public record Direction(boolean descending, boolean nullsFirst) {
        static final Direction ASCENDING = new Direction(false, false);
    }

    /** An operator that takes no order has no directions. */
    public static OrderedAggregate named(String name) {
        List<String> parts = Splitter.on(':').splitToList(name);
        return new OrderedAggregate(
                parts.get(0),
                parts.stream()
                        .skip(1)
                        .map(key -> new Direction(key.startsWith("desc"), key.endsWith("first")))
                        .toList());
    }

    String name() {
        return directions.stream()
                .map(key -> (key.descending() ? ":desc" : ":asc") + (key.nullsFirst() ? "-first" : "-last"))
                .collect(Collectors.joining("", primitive, ""));
    }
}
