package dev.steelyard.plan;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Node;
import dev.steelyard.place.Placement;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns a placement into tasks. */
public final class Planner {
    private Planner() {}

    public static Plan plan(Placement placement, Settings settings) {
        Graph graph = placement.graph();
        Agenda agenda = new Agenda();
        StagingArea area = new StagingArea(agenda, settings);
        Fragments fragments = new Fragments(placement, agenda, area, new Interference(graph.effects()));
        Transactions transactions = new Transactions(placement, agenda, settings);
        List<Plan.Change> changes = new ArrayList<>();
        transactions.begin();
        for (int round = 0; round < graph.effects().size(); round++) {
            Effect effect = graph.effects().get(round);
            if (effect instanceof Load load) {
                LoadPlanner planner = new LoadPlanner(load, round, placement, fragments, agenda);
                if (settings.rehearsal()) {
                    changes.add(planner.rehearse(area));
                } else {
                    planner.apply();
                }
                continue;
            }
            Node rows = effect.input();
            Site site = placement.site(rows);
            String query = fragments.at(site, rows, round).query(rows.all(), (column, value) -> value);
            if (effect instanceof Effect.Assertion assertion) {
                Map<String, String> keys = new LinkedHashMap<>();
                QueryWriter.names(site.dialect(), rows, rows.all())
                        .forEach((column, name) -> keys.put(name, rows.names().get(column)));
                Assertions.noRows(agenda.effect(round), site, effect.step(), assertion.complaint(), query, keys);
            } else {
                agenda.effect(round)
                        .add(new Task.Deliver(
                                site,
                                "read the rows of " + effect.step().id(),
                                query,
                                Fragments.fields(rows, rows.all())));
            }
        }
        transactions.end(area);
        List<Plan.Target> targets = graph.loads().stream()
                .map(load -> new Plan.Target(
                        load.step().id(),
                        load.site(),
                        load.table().name(),
                        load.mode().name().toLowerCase(Locale.ROOT),
                        Math.round(placement.estimates().of(load.input()).rows())))
                .toList();
        return new Plan(
                placement.kind(),
                placement.steps(),
                agenda.tasks(),
                targets,
                changes,
                graph.nodes().stream().anyMatch(Facts::isInexact));
    }
}
