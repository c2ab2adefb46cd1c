package dev.steelyard.site;

import dev.steelyard.catalog.ColumnStatistics;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.TableName;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files at the engine's site. Methods that plan throw {@link FileProblem}, and those that run, {@link SiteException}. */
public interface FileStore {
    /** The columns of some files, an estimate of their rows, and what is known of each column without a further reading. */
    record Contents(List<Field> columns, double rows, Map<String, ColumnStatistics> statistics) {}

    /** The next content of a target, which starts with that of the earlier file if there is one. */
    record Draft(DataFile target, Path path, @Nullable Path earlier, List<Field> columns) {}

    /** The name of a column in the tables that {@link #load} fills. */
    static String storedName(int position) {
        return "column_" + (position + 1);
    }

    Site engine();

    /** The files that a path or a glob names, in name order. Those to come count as if they were there. */
    List<DataFile> find(Path folder, String pattern, FileFormat format, Collection<Path> toCome);

    /** Checks that each file has the declared columns. If there are none, it finds them. */
    Contents describe(List<DataFile> files, List<Field> declared);

    /** Checks that rows with these columns can be written, and gives the target with its links resolved. */
    DataFile target(DataFile target, List<Field> columns, boolean append);

    /** Fills one table of the engine with the sound rows, and one with the texts of the others and their reason. */
    void load(List<DataFile> files, List<Field> columns, boolean declared, TableName rows, TableName rejects);

    /** A path for the next content of a target: on its file system if it is to be published, else out of its way. */
    Path draftOf(DataFile target, String tag, boolean toPublish);

    /** Writes the rows of a query to a draft, in the query's order. */
    Moved write(Draft draft, Site from, String query, Progress progress);

    /** Fails if a draft that adds to this file would now undo what something else has written to it. */
    void checkUnchanged(DataFile target);

    /** Puts a draft in the place of its target, in one step. */
    void publish(Path draft, DataFile target);
}
