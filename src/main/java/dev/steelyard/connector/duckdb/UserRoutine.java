package dev.steelyard.connector.duckdb;

import com.google.common.base.Throwables;
import dev.steelyard.connector.jdbc.Session;
import dev.steelyard.site.UserMethod;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** A user's method in the engine: a function over the carriers of its types, inside a macro that converts them. */
final class UserRoutine {
    /** Methods that are not known to be thread-safe may share state with each other, so one runs at a time. */
    private static final Object TURN = new Object();

    private final UserMethod user;
    private final Method method;
    private final Class<?>[] types;
    private final List<Passage> parameters;
    private final Passage result;

    UserRoutine(UserMethod user) {
        this.user = user;
        this.method = user.method();
        this.types = method.getParameterTypes();
        this.parameters = user.parameters().stream().map(Passage::of).toList();
        this.result = Passage.of(user.result());
        method.trySetAccessible(); // A public class may inherit it from one that is not.
    }

    void register(Session session) {
        String inner = user.sqlName() + "_call";
        session.run(connection -> {
            try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
                return builder.withName(inner)
                        .withParameters(Stream.concat(
                                        Stream.of(DuckDBColumnType.VARCHAR),
                                        parameters.stream().map(Passage::carrier))
                                .toArray(DuckDBColumnType[]::new))
                        .withReturnType(result.carrier())
                        // Or DuckDB would call it once for constant arguments, even when there are no rows.
                        .withVolatile()
                        .withVectorizedFunction(this::takeTurn)
                        .register(connection);
            }
        });
        StringBuilder names = new StringBuilder("caller");
        StringBuilder carried = new StringBuilder("caller");
        for (int index = 0; index < parameters.size(); index++) {
            names.append(", p").append(index);
            carried.append(", ").append(parameters.get(index).inward().formatted("p" + index));
        }
        session.execute("create macro " + user.sqlName() + "(" + names + ") as "
                + result.outward().formatted(inner + "(" + carried + ")"));
    }

    private void takeTurn(DuckDBDataChunkReader chunk, DuckDBWritableVector results) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(method.getDeclaringClass().getClassLoader());
        try {
            if (user.threadSafe()) {
                apply(chunk, results);
            } else {
                synchronized (TURN) {
                    apply(chunk, results);
                }
            }
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private void apply(DuckDBDataChunkReader chunk, DuckDBWritableVector results) {
        @Nullable Object[] arguments = new Object[types.length];
        for (long row = 0; row < chunk.rowCount(); row++) {
            try {
                Object value = read(chunk, row, arguments) ? method.invoke(null, arguments) : null;
                if (value == null) {
                    results.setNull(row);
                } else {
                    result.writer().write(results, row, value);
                }
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                throw new FunctionFailure("the function " + user.function() + " failed in "
                        + chunk.vector(0).getString(row) + ": " + cause(e, arguments));
            }
        }
    }

    /** False if a primitive parameter has a NULL. */
    private boolean read(DuckDBDataChunkReader chunk, long row, @Nullable Object[] arguments) {
        for (int index = 0; index < types.length; index++) {
            DuckDBReadableVector vector = chunk.vector(index + 1);
            arguments[index] =
                    vector.isNull(row) ? null : parameters.get(index).reader().read(vector, row);
            if (arguments[index] == null && types[index].isPrimitive()) {
                return false;
            }
        }
        return true;
    }

    private String cause(Throwable failure, @Nullable Object[] arguments) {
        if (failure instanceof FunctionFailure) {
            return String.valueOf(failure.getMessage());
        }
        Throwable thrown = failure instanceof InvocationTargetException call ? call.getTargetException() : failure;
        Throwable root = Throwables.getRootCause(thrown);
        String place = Arrays.stream(root.getStackTrace())
                .filter(frame ->
                        frame.getClassName().equals(method.getDeclaringClass().getName()))
                .findFirst()
                .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
                .orElse("");
        boolean metNull =
                root instanceof NullPointerException && Arrays.asList(arguments).contains(null);
        String causes =
                Stream.of(thrown, root).distinct().map(Throwable::toString).collect(Collectors.joining(", caused by "));
        return causes.replaceAll("\\s*\\R\\s*", " ") + place + (metNull ? "; it was given a NULL" : "");
    }
}
