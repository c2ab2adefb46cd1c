package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Effect;
import dev.steelyard.algebra.Graph;
import dev.steelyard.algebra.Mark;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Scan;
import dev.steelyard.algebra.Source;
import dev.steelyard.algebra.TableChange;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * The target databases whose mark is ahead of another's, because that one failed to commit. The read starts at the lowest
 * mark, and the writes to each database that is ahead get only the rows above its own.
 */
final class Leads {
    private record Lead(Mark mark, Node rows, RexNode unseen) {}

    private final List<Lead> leads = new ArrayList<>();

    void add(Mark mark, Node rows, RexNode unseen) {
        leads.add(new Lead(mark, rows, unseen));
    }

    List<Effect> applyTo(List<Effect> effects) {
        leads.forEach(lead -> refuseHandOvers(lead, effects));
        Graph graph = new Graph(effects);
        List<Effect> applied = new ArrayList<>(effects);
        for (Site site :
                leads.stream().map(lead -> lead.mark().key().site()).distinct().toList()) {
            List<Effect> narrowed = graph.rewrite((original, node) -> leads.stream()
                            .filter(lead -> lead.mark().key().site().equals(site)
                                    && lead.rows().equals(original))
                            .findFirst()
                            .map(lead -> Nodes.filter(lead.mark().key().step(), node, lead.unseen()))
                            .orElse(node))
                    .effects();
            for (int index = 0; index < effects.size(); index++) {
                if (effects.get(index) instanceof TableChange change
                        && change.site().equals(site)) {
                    applied.set(index, narrowed.get(index));
                }
            }
        }
        return applied;
    }

    /** Rows that one database's load hands on to another's would be the wrong increment for one of the two. */
    private static void refuseHandOvers(Lead lead, List<Effect> effects) {
        for (Effect effect : effects) {
            if (effect instanceof TableChange change
                    && new Graph(List.of(effect))
                            .nodes().stream()
                                    .anyMatch(node -> node.rel() instanceof Scan scan
                                            && scan.source() instanceof Source.OfEffect result
                                            && !result.site().equals(change.site()))) {
                Mark.Key key = lead.mark().key();
                throw new InvalidFlowException(
                        key.step().span(),
                        Code.BAD_VALUE,
                        "step \"" + key.step().id() + "\" has a later mark in "
                                + key.site().name()
                                + " than in another target, and step \""
                                + change.step().id()
                                + "\" takes its rows from a load in another database, so they cannot catch up apart",
                        "see the marks with steelyard state, and choose one for all with --set");
            }
        }
    }
}
