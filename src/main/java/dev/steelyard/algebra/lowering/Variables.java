package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Variable;
import dev.steelyard.algebra.expression.Literals;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Primitives;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Leaves each question to a script, which may run on any day's data. */
public final class Variables implements Inquiry {
    private final Site home;
    private final Inquiry now;
    private final List<Variable> variables = new ArrayList<>();

    /** The script runs at its home. What does not depend on data is left to the other inquiry. */
    public Variables(Site home, Inquiry now) {
        this.home = home;
        this.now = now;
    }

    /** Each may use those before it. */
    public List<Variable> all() {
        return List.copyOf(variables);
    }

    @Override
    public boolean isScripted() {
        return true;
    }

    @Override
    public RexNode answer(Site site, String query, DataType type, String subject) {
        if (!site.equals(home)) {
            throw new Misuse(
                    Code.NO_SITE,
                    "comes from " + site.name() + ", which a script for " + home.name() + " cannot reach",
                    "fix its value with -p, or use run");
        }
        variables.add(new Variable(variables.size() + 1, site, query, subject));
        return Rex.call("variable", type, Literals.integer(variables.size()));
    }

    @Override
    public RexNode settle(RexNode constant) {
        return varies(constant) ? constant : now.settle(constant);
    }

    static boolean varies(RexNode expression) {
        return expression instanceof RexCall call
                && (Set.of("variable", "now").contains(Primitives.name(call.getOperator()))
                        || call.getOperands().stream().anyMatch(Variables::varies));
    }
}
