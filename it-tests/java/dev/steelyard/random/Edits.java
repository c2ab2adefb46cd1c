package dev.steelyard.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Copies of a list with one change. */
final class Edits {
    private Edits() {}

    static <T> List<T> with(List<T> items, int index, T item) {
        List<T> copy = new ArrayList<>(items);
        copy.set(index, item);
        return copy;
    }

    static <T> List<T> without(List<T> items, int index) {
        List<T> copy = new ArrayList<>(items);
        copy.remove(index);
        return copy;
    }

    static <T> List<T> plus(List<T> items, List<T> more) {
        return Stream.concat(items.stream(), more.stream()).toList();
    }
}
