package dev.steelyard.algebra.expression;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.DiscreteDomain;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A regex in the subset that Java, RE2, PCRE and PostgreSQL share, once it is spelled with no shorthand. */
sealed interface RegexTree {
    ImmutableRangeSet<Integer> NOTHING = ImmutableRangeSet.of();

    /** PostgreSQL's {@code $} is Perl's {@code \z}. */
    String spell(String end);

    boolean mayBeEmpty();

    /** The characters that a match can start with. */
    ImmutableRangeSet<Integer> first();

    /**
     * Whether the next character settles every choice, when these may follow. Then PostgreSQL's longest match is
     * Perl's first one: 'a|ab' is the pattern on which they differ.
     */
    boolean isDecisive(RangeSet<Integer> following);

    List<RegexTree> parts();

    default Stream<RegexTree> all() {
        return Stream.concat(Stream.of(this), parts().stream().flatMap(RegexTree::all));
    }

    record Characters(ImmutableRangeSet<Integer> listed, boolean negated) implements RegexTree {
        @Override
        public String spell(String end) {
            if (listed.isEmpty()) {
                return "[\\s\\S]";
            }
            List<ContiguousSet<Integer>> runs = listed.asRanges().stream()
                    .map(range -> ContiguousSet.create(range, DiscreteDomain.integers()))
                    .toList();
            if (!negated && runs.size() == 1 && runs.get(0).size() == 1) {
                return escaped(runs.get(0).first(), "\\^$.|?*+()[]{}");
            }
            return runs.stream()
                    .map(run -> member(run.first())
                            + (run.size() > 2 ? "-" : "")
                            + (run.size() > 1 ? member(run.last()) : ""))
                    .collect(Collectors.joining("", negated ? "[^" : "[", "]"));
        }

        @Override
        public boolean mayBeEmpty() {
            return false;
        }

        @Override
        public ImmutableRangeSet<Integer> first() {
            return negated ? listed.complement() : listed;
        }

        @Override
        public boolean isDecisive(RangeSet<Integer> following) {
            return true;
        }

        @Override
        public List<RegexTree> parts() {
            return List.of();
        }

        static ImmutableRangeSet<Integer> between(int low, int high) {
            return ImmutableRangeSet.of(Range.closedOpen(low, high + 1));
        }

        /** PCRE takes a class that starts with one of . : = for a misplaced POSIX class. */
        private static String member(int character) {
            return escaped(character, "\\^-[]&.:=");
        }

        private static String escaped(int character, String special) {
            int control = "\t\n\f\r".indexOf(character);
            if (control >= 0) {
                return "\\" + "tnfr".charAt(control);
            }
            return (special.indexOf(character) >= 0 ? "\\" : "") + Character.toString(character);
        }
    }

    record Anchor(boolean start) implements RegexTree {
        @Override
        public String spell(String end) {
            return start ? "^" : end;
        }

        @Override
        public boolean mayBeEmpty() {
            return true;
        }

        @Override
        public ImmutableRangeSet<Integer> first() {
            return NOTHING;
        }

        @Override
        public boolean isDecisive(RangeSet<Integer> following) {
            return true;
        }

        @Override
        public List<RegexTree> parts() {
            return List.of();
        }
    }

    record Sequence(List<RegexTree> parts) implements RegexTree {
        @Override
        public String spell(String end) {
            return parts.stream().map(part -> part.spell(end)).collect(Collectors.joining());
        }

        @Override
        public boolean mayBeEmpty() {
            return parts.stream().allMatch(RegexTree::mayBeEmpty);
        }

        @Override
        public ImmutableRangeSet<Integer> first() {
            ImmutableRangeSet<Integer> first = NOTHING;
            for (RegexTree part : Lists.reverse(parts)) {
                first = part.mayBeEmpty() ? part.first().union(first) : part.first();
            }
            return first;
        }

        @Override
        public boolean isDecisive(RangeSet<Integer> following) {
            RangeSet<Integer> next = following;
            for (RegexTree part : Lists.reverse(parts)) {
                if (!part.isDecisive(next)) {
                    return false;
                }
                next = part.mayBeEmpty() ? part.first().union(next) : part.first();
            }
            return true;
        }
    }

    /** Alternatives, between an opening such as {@code (?:} and its parenthesis. The whole pattern has no opening. */
    record Choice(String opening, List<RegexTree> parts) implements RegexTree {
        @Override
        public String spell(String end) {
            return parts.stream()
                    .map(part -> part.spell(end))
                    .collect(Collectors.joining("|", opening, opening.isEmpty() ? "" : ")"));
        }

        @Override
        public boolean mayBeEmpty() {
            return parts.stream().anyMatch(RegexTree::mayBeEmpty);
        }

        @Override
        public ImmutableRangeSet<Integer> first() {
            return parts.stream().map(RegexTree::first).reduce(NOTHING, ImmutableRangeSet::union);
        }

        @Override
        public boolean isDecisive(RangeSet<Integer> following) {
            ImmutableRangeSet<Integer> taken = NOTHING;
            for (RegexTree part : parts) {
                if (!part.isDecisive(following)
                        || !part.first().intersection(taken).isEmpty()) {
                    return false;
                }
                taken = taken.union(part.first());
            }
            return parts.size() == 1 || !mayBeEmpty();
        }
    }

    record Repeat(RegexTree body, String quantifier, int fewest, int most, boolean lazy) implements RegexTree {
        @Override
        public String spell(String end) {
            return body.spell(end) + quantifier + (lazy ? "?" : "");
        }

        @Override
        public boolean mayBeEmpty() {
            return fewest == 0 || body.mayBeEmpty();
        }

        @Override
        public ImmutableRangeSet<Integer> first() {
            return body.first();
        }

        @Override
        public boolean isDecisive(RangeSet<Integer> following) {
            return !lazy
                    && (fewest == most || first().intersection(following).isEmpty())
                    && body.isDecisive(most > 1 ? first().union(following) : following);
        }

        @Override
        public List<RegexTree> parts() {
            return List.of(body);
        }
    }
}
