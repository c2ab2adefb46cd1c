package dev.steelyard.run;

import dev.steelyard.catalog.Field;
import dev.steelyard.flow.PlanKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes of several plans of one flow.
 *
 * @param rows the staged rows of each write under the first plan
 */
public record Comparison(List<Outcome> outcomes, Map<String, Long> rows, List<Difference> differences) {
    /** The rows of a write that one plan has and another lacks, with the first few. */
    public record Difference(
            String step,
            PlanKind having,
            PlanKind lacking,
            long count,
            List<Field> fields,
            List<List<@Nullable Object>> examples) {}

    public boolean agrees() {
        return differences.isEmpty();
    }
}
