package dev.steelyard.plan;

import dev.steelyard.algebra.DimensionLoad;
import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Facts;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Load;
import dev.steelyard.place.Placement;

/** Turns a placement into tasks. */
public final class Planner {
    private Planner() {}

    public static Plan plan(Placement placement, Settings settings) {
        Graph graph = placement.graph();
        Agenda agenda = new Agenda();
        StagingArea area = new StagingArea(agenda, settings);
        Shadows shadows = new Shadows();
        Workshop shop = new Workshop(
                placement,
                settings,
                agenda,
                area,
                new Fragments(placement, agenda, area, shadows),
                shadows,
                new Workshop.Findings());
        for (int round = 0; round < graph.effects().size(); round++) {
            Effect effect = graph.effects().get(round);
            if (effect instanceof Load load) {
                new LoadPlanner(new Target(shop, load, round), load).plan();
            } else if (effect instanceof DimensionLoad dimension) {
                new DimensionPlanner(new Target(shop, dimension, round), dimension).plan();
            } else {
                new CheckPlanner(shop, effect, round).plan();
            }
        }
        Transactions transactions = new Transactions(placement, agenda, settings);
        transactions.begin(shop.findings().exclusive);
        transactions.end(area);
        Workshop.Findings findings = shop.findings();
        return new Plan(
                placement.kind(),
                placement.steps(),
                agenda.tasks(),
                findings.targets,
                findings.changes,
                findings.offenders,
                graph.nodes().stream().anyMatch(Facts::isInexact));
    }
}
