package dev.steelyard.algebra;

import dev.steelyard.flow.Step;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Optional;

/**
 * A user's own SQL, which may change anything at its site.
 *
 * @param input a stand-in, since it takes no rows
 * @param setting the key under which it was written
 */
public record Statements(Step step, Node input, Site site, String setting, List<String> sql, Turn turn)
        implements Effect {
    @Override
    public Effect withInput(Node other) {
        return new Statements(step, other, site, setting, sql, turn);
    }

    @Override
    public Optional<Site> destination() {
        return Optional.of(site);
    }

    @Override
    public boolean mayChange(Scan scan) {
        return site.equals(scan.source().site());
    }
}
