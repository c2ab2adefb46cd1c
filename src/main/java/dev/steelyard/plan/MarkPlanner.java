package dev.steelyard.plan;

import dev.steelyard.algebra.Mark;
import dev.steelyard.algebra.MarkAdvance;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Speller;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * Plans the claim on a mark, and its move. A run is planned for the mark that it read beforehand, so its transaction first
 * locks the mark's row and makes sure that no other run has moved it since.
 */
final class MarkPlanner {
    private final Workshop shop;
    private final MarkAdvance advance;
    private final Mark mark;
    private final StateTables tables;
    private final String subject;

    MarkPlanner(Workshop shop, MarkAdvance advance) {
        this.shop = shop;
        this.advance = advance;
        this.mark = advance.mark();
        this.tables = StateTables.of(mark);
        this.subject = "the mark of step " + advance.step().id();
    }

    void claim() {
        Agenda.Slot prepare = shop.agenda().phase(Task.Phase.PREPARE);
        if (advance.scripted() || !mark.installed()) {
            tables.install(prepare);
        }
        tables.register(prepare);
        Agenda.Slot slot = shop.agenda().staging(0);
        slot.run("state-claim-mark", holes(), "claim " + subject);
        if (!advance.scripted()) {
            Holes holes = holes().sql("mark", tables.literal(mark.value()))
                    .text("complaint", "another run has moved it since this one started");
            slot.run("state-expect-mark", holes, "claim " + subject);
        }
    }

    void advance(int round) {
        Node next = advance.input();
        String query = shop.fragments().at(mark.key().site(), next, round).query(next.all(), (column, value) -> value);
        shop.agenda()
                .effect(round)
                .run(
                        "state-advance-mark",
                        holes().nested("next", query)
                                .text("flow", advance.flow())
                                .text(
                                        "utc_now",
                                        LocalDateTime.now(ZoneOffset.UTC)
                                                .truncatedTo(ChronoUnit.MICROS)
                                                .toString()),
                        "move " + subject + " on");
    }

    private Holes holes() {
        return tables.holes()
                .sql(
                        "run_id",
                        new Speller(mark.key().site().dialect())
                                .constant(advance.runId())
                                .text());
    }
}
