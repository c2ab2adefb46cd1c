package dev.steelyard.place;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.expression.SentKeys;
import dev.steelyard.flow.Optimize;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.flow.Text;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The plan, the pins and the preferences, as they bear on one node at one site. */
record Wishes(PlanKind plan, Optimize optimize, Roles roles, Function<String, Optional<Site>> connections) {
    boolean names(Text place, Node node, Site site) {
        return switch (place.value()) {
            case "source" -> roles.isSource(node, site);
            case "target" -> roles.isTarget(node, site);
            case Site.ENGINE -> site.equals(roles.engine());
            default -> connections.apply(place.value()).equals(Optional.of(site));
        };
    }

    /** A pin or a stop leaves no choice. */
    boolean permits(Node node, Site site) {
        Text pin = node.step().at();
        if (SentKeys.batchOf(node.rel()).isPresent()) {
            return true;
        }
        return pin != null ? names(pin, node, site) : !isStopped(node) || site.equals(roles.engine());
    }

    boolean isStopped(Node node) {
        return optimize.stopsAt(node.step()) && !(node.rel() instanceof Scan);
    }

    boolean isInPlan(Node node, Site site) {
        return site.equals(roles.engine())
                || switch (plan) {
                    case ENGINE -> false;
                    case SOURCE -> roles.isSource(node, site);
                    case TARGET -> roles.isTarget(node, site);
                    case FULL, BALANCED -> true;
                };
    }

    boolean avoids(Site site) {
        return optimize.avoid().stream()
                .anyMatch(name -> connections.apply(name.value()).equals(Optional.of(site)));
    }

    List<Text> preferred(Node node) {
        return node.step().at() != null
                ? List.of()
                : optimize.prefer().getOrDefault(node.step().kind(), List.of());
    }

    /** The site's position among the preferred places, or their count if it is none of them. */
    int rank(Node node, Site site) {
        List<Text> places = preferred(node);
        return IntStream.range(0, places.size())
                .filter(index -> names(places.get(index), node, site))
                .findFirst()
                .orElse(places.size());
    }

    Score score(Node node, Site site) {
        if (node.rel() instanceof Scan) {
            return Score.ZERO;
        }
        if (SentKeys.batchOf(node.rel()).isPresent()) {
            // Keys are part of reading a table, which every plan does at its source.
            return new Score(roles.isSource(node, site) ? 0 : 1, 0, 0, 0, 0);
        }
        boolean unpushed = site.equals(roles.engine()) && plan != PlanKind.BALANCED;
        return new Score(isInPlan(node, site) ? 0 : 1, avoids(site) ? 1 : 0, rank(node, site), unpushed ? 1 : 0, 0);
    }
}
