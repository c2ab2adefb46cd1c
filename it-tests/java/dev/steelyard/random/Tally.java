package dev.steelyard.random;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.steelyard.place.StepPlacement;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How much a series of samples has really tested. */
final class Tally {
    private static final Pattern CHOSEN_REWRITE =
            Pattern.compile("sends the keys|adds up the rows|joins before|(?:runs|starts) in each branch"
                    + "|runs once|in one pass|(?<=computes [^;\"]{1,200} )(?:before|after)");

    int flows;
    int withRows;
    int failedAlike;
    int steps;
    int pushed;
    final Set<String> kindsPushed = new TreeSet<>();
    final Multiset<String> rewrites = TreeMultiset.create();
    final List<Long> faulty = new ArrayList<>();

    void add(Verdict verdict) {
        flows++;
        if (verdict.fault().isPresent()) {
            faulty.add(verdict.sample().seed());
        } else if (verdict.planned().ending() == Attempt.Ending.FAILED) {
            failedAlike++;
        } else if (!verdict.planned().text().isEmpty()) {
            withRows++;
        }
        for (StepPlacement step : verdict.planned().steps()) {
            CHOSEN_REWRITE
                    .matcher(step.reason())
                    .results()
                    .map(MatchResult::group)
                    .forEach(rewrites::add);
            if (!step.kind().matches("read|write|select") && !step.sites().isEmpty()) {
                steps++;
                if (!step.sites().contains(Site.ENGINE)) {
                    pushed++;
                    kindsPushed.add(step.kind());
                }
            }
        }
    }

    @Override
    public String toString() {
        return flows + " flows: " + withRows + " gave the same rows, "
                + (flows - withRows - failedAlike - faulty.size())
                + " gave none, " + failedAlike + " failed alike and " + faulty.size() + " showed a fault. " + pushed
                + " of " + steps + " steps ran wholly in databases. The search chose: " + rewrites;
    }
}
