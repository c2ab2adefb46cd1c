package dev.steelyard.place;

import dev.steelyard.dialect.Cost;
import dev.steelyard.site.Site;

/** The cost constants of each site: those measured for its connection, or else its dialect's. */
@FunctionalInterface
public interface Rates {
    Rates OF_DIALECTS = (site, cost) -> site.dialect().cost(cost);

    double of(Site site, Cost cost);
}
