package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Operation;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Lowers {@code derive}. Its assignments share a projection until one reads another's result or has a window. */
final class Derives implements Scope {
    private final Context context;
    private final Node input;
    private final Windows windows;
    private final Row row;

    private Derives(Context context, Node input, Windows windows) {
        this.context = context;
        this.input = input;
        this.windows = windows;
        this.row = Row.of(input);
    }

    static Node derive(Context context, Node input, Operation.Derive derive) {
        return Windows.over(context, input, List.of(), windows -> new Derives(context, input, windows).lower(derive));
    }

    private Node lower(Operation.Derive derive) {
        for (Operation.Assignment assignment : derive.assignments()) {
            RexNode value = context.expressionOrBroken(assignment.text(), windows.scope(this, List.of()));
            context.part(assignment.name().span(), () -> row.put(assignment.name(), value));
        }
        return row.over(context.step(), windows.layers().node());
    }

    @Override
    public RexNode column(@Nullable Name qualifier, Name name) {
        Columns.checkQualifier(input, qualifier, name);
        int index = Columns.find(row.names(), name, "its input");
        RexNode column = windows.layers()
                .column(Columns.sound(row.value(index)), row.names().get(index));
        row.set(index, column);
        return column;
    }
}
