package dev.steelyard.algebra.expression;

import com.google.common.base.Ascii;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Diagnostics;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.flow.JavaFunction;
import dev.steelyard.flow.Text;
import dev.steelyard.site.UserMethod;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** The Java functions that a flow's expressions may call, by name in lower case. */
public final class UserFunctions {
    public static final UserFunctions NONE = new UserFunctions(Map.of());

    /** A function with a mistake has no methods, and its calls are not reported again. */
    private final Map<String, List<UserMethod>> byName;

    private UserFunctions(Map<String, List<UserMethod>> byName) {
        this.byName = Map.copyOf(byName);
    }

    /** Finds the methods, reports what is wrong with each entry, and runs none of the user's code. */
    public static UserFunctions of(List<JavaFunction> declared, Diagnostics diagnostics) {
        Map<String, List<UserMethod>> byName = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (JavaFunction function : declared) {
            String name = Ascii.toLowerCase(function.name().value());
            String subject = "the function \"" + function.name().value() + "\"";
            diagnostics
                    .attempt(() -> Misuse.at(function.name().span(), subject, () -> checked(name, seen)))
                    .ifPresent(free -> byName.put(
                            free,
                            Optional.ofNullable(function.target())
                                    .flatMap(target ->
                                            diagnostics.attempt(() -> new UserClass(subject, target).methods(free)))
                                    .orElse(List.of())));
        }
        return new UserFunctions(byName);
    }

    /** These and the other's, such as an inlined flow's and its caller's. Of two with one name, this one's wins. */
    public UserFunctions and(UserFunctions other) {
        Map<String, List<UserMethod>> both = new HashMap<>(other.byName);
        both.putAll(byName);
        return new UserFunctions(both);
    }

    Set<String> names() {
        return byName.keySet();
    }

    RexNode call(String name, String subject, List<RexNode> arguments) {
        List<UserMethod> methods = byName.getOrDefault(name, List.of());
        if (methods.isEmpty()) {
            throw InvalidFlowException.alreadyReported();
        }
        UserMethod method = Overloads.choose(name, methods, arguments);
        return UserCall.of(
                method,
                subject,
                IntStream.range(0, arguments.size())
                        .mapToObj(index -> Casts.cast(
                                arguments.get(index),
                                method.parameters().get(index).type()))
                        .toList());
    }

    private static String checked(String name, Set<String> seen) {
        if (!name.matches("[a-z_][a-z0-9_]*")) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "has a name that an expression cannot call",
                    "use ASCII letters, digits and _, and start with a letter");
        }
        if (!seen.add(name)) {
            throw new Misuse(
                    Code.DUPLICATE_NAME, "is declared twice", "names match ignoring case; remove or rename one");
        }
        if (!isCallable(name)) {
            throw new Misuse(
                    Code.DUPLICATE_NAME,
                    "has the name of an aggregate, a window function or a word of the language",
                    "rename it, as in my_" + name + "; method: keeps the name in Java");
        }
        return name;
    }

    /** Asks the translator whether a call would get here, so that all the syntax that it knows is covered. */
    private static boolean isCallable(String name) {
        Constants probe = new Constants(
                Map.of(), Literals.nullOf(DataType.TIMESTAMPTZ), new UserFunctions(Map.of(name, List.of())));
        try {
            Translator.translate(new Text(name + "(null)", Span.COMMAND_LINE), "", probe, Scope.UNKNOWN);
            return false;
        } catch (InvalidFlowException e) {
            return e.diagnostics().isEmpty();
        }
    }
}
