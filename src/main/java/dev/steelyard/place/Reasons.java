package dev.steelyard.place;

import static java.util.Objects.requireNonNull;

import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Hold;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Scan;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Diagnostic;
import dev.steelyard.flow.Operation;
import dev.steelyard.flow.PlanKind;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Text;
import dev.steelyard.site.Site;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says why each step runs where it does, and which of the user's wishes had to give way. */
final class Reasons {
    private final Graph graph;
    private final Estimates estimates;
    private final Candidates candidates;
    private final Wishes wishes;
    private final Roles roles;
    private final Map<Node, Site> sites;
    private final Map<String, List<Node>> nodesByStep;

    Reasons(Graph graph, Estimates estimates, Candidates candidates, Wishes wishes, Map<Node, Site> sites) {
        this.graph = graph;
        this.estimates = estimates;
        this.candidates = candidates;
        this.wishes = wishes;
        this.roles = wishes.roles();
        this.sites = sites;
        this.nodesByStep = graph.nodes().stream()
                .filter(node -> !(node.rel() instanceof Hold))
                .collect(Collectors.groupingBy(node -> node.step().id()));
    }

    StepPlacement of(Step step) {
        List<Node> nodes = nodesByStep.getOrDefault(step.id(), List.of());
        long rows = nodes.isEmpty()
                ? 0
                : Math.round(estimates.of(nodes.get(nodes.size() - 1)).rows());
        Optional<Site> destination = graph.effects().stream()
                .filter(effect -> effect.step().id().equals(step.id()))
                .flatMap(effect -> effect.destination().stream())
                .findFirst();
        if (destination.isPresent()) {
            return new StepPlacement(
                    step.id(), step.kind(), List.of(destination.get().name()), "its target is there", rows);
        }
        if (nodes.isEmpty()) {
            String reason = step.operation() instanceof Operation.Sort
                    ? "not run: nothing after it keeps an order"
                    : "not run: nothing uses its rows";
            return new StepPlacement(step.id(), step.kind(), List.of(), reason, 0);
        }
        List<String> names =
                nodes.stream().map(node -> site(node).name()).distinct().toList();
        return new StepPlacement(step.id(), step.kind(), names, reason(nodes), rows);
    }

    /** What {@code --strict} refuses. */
    List<Diagnostic> compromises(Step step) {
        List<Node> nodes = nodesByStep.getOrDefault(step.id(), List.of());
        String subject = "step \"" + step.id() + "\"";
        String hint = "without --strict the plan is still right, and explain shows it";
        Optional<Diagnostic> preference = nodes.stream()
                .flatMap(node -> gaveWay(node).stream())
                .findFirst()
                .map(why -> new Diagnostic(step.span(), Code.PREFERENCE_CANNOT_HOLD, subject + ": " + why, hint));
        Optional<Diagnostic> engine = nodes.stream()
                .filter(node -> wishes.plan() == PlanKind.FULL && site(node).equals(roles.engine()))
                .findFirst()
                .map(node -> new Diagnostic(
                        step.span(), Code.LEFT_IN_ENGINE, subject + " stays in the engine: " + reason(nodes), hint));
        return preference.or(() -> engine).stream().toList();
    }

    private String reason(List<Node> nodes) {
        Node last = nodes.get(nodes.size() - 1);
        Text pin = last.step().at();
        Optional<String> compromise =
                nodes.stream().flatMap(node -> gaveWay(node).stream()).findFirst();
        if (pin != null) {
            return "pinned by at: " + pin.value()
                    + compromise.map(why -> "; " + why).orElse("");
        }
        if (compromise.isPresent()) {
            return compromise.get();
        }
        if (wishes.isStopped(last)) {
            return "stop_at lets nothing be pushed across it";
        }
        if (!wishes.preferred(last).isEmpty()) {
            return "prefer puts a " + last.step().kind() + " at "
                    + wishes.preferred(last).get(wishes.rank(last, site(last))).value();
        }
        List<Node> inEngine =
                nodes.stream().filter(node -> site(node).equals(roles.engine())).toList();
        return inEngine.isEmpty() ? pushed(nodes) : kept(inEngine);
    }

    private Optional<String> gaveWay(Node node) {
        Site site = site(node);
        if (node.rel() instanceof Scan) {
            return Optional.empty();
        }
        if (wishes.avoids(site)) {
            return Optional.of("avoid gives way, because a pin needs this in " + site.name());
        }
        List<Text> places = wishes.preferred(node);
        if (places.isEmpty() || wishes.rank(node, site) < places.size()) {
            return Optional.empty();
        }
        return Optional.of("the preference for " + places.get(0).value() + " gives way, because "
                + candidates.whyNone(
                        places.get(0),
                        node,
                        other -> obstacle(node, other).orElse("another preference or pin conflicts with it")));
    }

    private String kept(List<Node> nodes) {
        if (wishes.plan() == PlanKind.ENGINE) {
            return "the engine plan pushes nothing";
        }
        for (Node node : nodes) {
            List<Site> databases = roles.all().stream()
                    .filter(site -> wishes.isInPlan(node, site)
                            && (roles.sourcesOf(node).contains(site) || roles.isTarget(node, site)))
                    .toList();
            List<String> obstacles = databases.stream()
                    .flatMap(site -> obstacle(node, site).stream())
                    .toList();
            if (obstacles.size() == databases.size()) {
                return databases.isEmpty()
                        ? "its rows have no single " + (wishes.plan() == PlanKind.TARGET ? "target" : "source")
                        : obstacles.stream().distinct().collect(Collectors.joining("; "));
            }
        }
        Optional<Node> before = nodes.get(0).inputs().stream()
                .filter(input -> site(input).equals(roles.engine()))
                .findFirst();
        return before.map(input -> "the rows of \"" + input.step().id() + "\" are already there")
                .orElse(
                        wishes.plan() == PlanKind.BALANCED
                                ? "cheaper there than in a database"
                                : "a preference or pin keeps it there");
    }

    private Optional<String> obstacle(Node node, Site site) {
        if (wishes.isStopped(node)) {
            return Optional.of("stop_at keeps it in the engine");
        }
        if (!wishes.isInPlan(node, site)) {
            return Optional.of("the " + wishes.plan().label() + " plan does not run it in " + site.name());
        }
        return candidates
                .refusal(node, site)
                .or(() -> Optional.of("avoid keeps work off " + site.name()).filter(why -> wishes.avoids(site)));
    }

    private String pushed(List<Node> nodes) {
        if (nodes.get(0).rel() instanceof Scan) {
            return "its rows are there";
        }
        Node last = nodes.get(nodes.size() - 1);
        Site site = site(last);
        List<Node> inputs = nodes.stream()
                .flatMap(node -> node.inputs().stream())
                .filter(input -> !nodes.contains(input))
                .toList();
        if (inputs.isEmpty()) {
            return "its rows are needed there";
        }
        double before = inputs.stream()
                .mapToDouble(input -> estimates.of(input).rows())
                .max()
                .orElseThrow();
        double after = estimates.of(last).rows();
        if (last.step().operation() instanceof Operation.Filter) {
            after = before * nodes.stream().mapToDouble(this::share).reduce(1, (a, b) -> a * b);
        }
        boolean moved = inputs.stream().anyMatch(input -> !site(input).equals(site));
        if (moved && wishes.plan() == PlanKind.TARGET) {
            return "the target plan stages its input there";
        }
        if (moved) {
            return after > before * 2
                    ? String.format(
                            Locale.ROOT, "makes about %,.0f rows from %,.0f, so it runs after the move", after, before)
                    : "its input is staged there, on the way to its target";
        }
        if (after >= before) {
            return "its input is already there";
        }
        return after < before / 100
                ? String.format(Locale.ROOT, "reduces about %,.0f rows to %,.0f", before, Math.max(1, after))
                : String.format(Locale.ROOT, "keeps about %.0f%% of the rows", 100 * after / before);
    }

    private double share(Node node) {
        double before = estimates.of(node.input()).rows();
        return before == 0 ? 1 : estimates.of(node).rows() / before;
    }

    private Site site(Node node) {
        return requireNonNull(sites.get(node));
    }
}
