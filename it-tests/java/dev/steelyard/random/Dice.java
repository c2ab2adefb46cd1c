package dev.steelyard.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** The choices of one seed, and its supply of new names. */
final class Dice {
    private final Random random;
    private int names;

    /** Its names are numbered from after the given number. */
    Dice(long seed, int names) {
        this.names = names;
        // Random's first values are alike for neighbouring seeds.
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    /** At least one, and none twice. */
    <T> List<T> some(int most, List<T> choices) {
        List<T> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, between(1, Math.min(most, choices.size())));
    }

    <T> List<T> several(int least, int most, Supplier<T> maker) {
        List<T> made = new ArrayList<>();
        for (int left = between(least, most); left > 0; left--) {
            made.add(maker.get());
        }
        return made;
    }

    Phrase maybe(int oneIn, Supplier<Phrase> maker) {
        return oneIn(oneIn) ? Phrase.optional(maker.get()) : Phrase.NOTHING;
    }

    String fresh(String stem) {
        return stem + ++names;
    }
}
