package dev.steelyard.flow;

import java.util.List;
import java.util.stream.Stream;

/**
 * The keys or values that may be written in one place.
 *
 * @param later those that the flow language defines but this release does not support
 */
record Words(List<String> known, List<String> later) {
    static Words of(String... known) {
        return new Words(List.of(known), List.of());
    }

    boolean defines(String word) {
        return known.contains(word) || later.contains(word);
    }

    Words andLater(String... more) {
        return and(new Words(List.of(), List.of(more)));
    }

    Words and(Words other) {
        return new Words(
                Stream.concat(known.stream(), other.known.stream()).toList(),
                Stream.concat(later.stream(), other.later.stream()).toList());
    }
}
