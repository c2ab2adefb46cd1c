package dev.steelyard.algebra;

import dev.steelyard.catalog.Field;
import dev.steelyard.flow.Step;
import dev.steelyard.flow.Write;
import dev.steelyard.site.DataFile;
import dev.steelyard.site.FileStore;
import dev.steelyard.site.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Writes rows to a file.
 *
 * @param input has these columns first; if it is a sort, its order is kept
 * @param written the path as the flow has it, where the target's has its links resolved
 */
public record FileOutput(
        Step step, Node input, FileStore store, DataFile target, Path written, List<Field> columns, Write.Mode mode)
        implements Effect {

    @Override
    public Effect withInput(Node other) {
        return new FileOutput(step, other, store, target, written, columns, mode);
    }

    @Override
    public Optional<Site> destination() {
        return Optional.of(store.engine());
    }
}
