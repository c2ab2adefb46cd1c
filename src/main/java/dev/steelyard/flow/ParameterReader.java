package dev.steelyard.flow;

import com.google.common.base.Ascii;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads {@code params}. */
final class ParameterReader {
    static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    private static final Words KEYS =
            Words.of("type", "default", "description").andLater("value", "connection", "query");
    private static final Set<String> BUILT_IN = Set.of("run_id", "flow_name");

    private ParameterReader() {}

    static List<Parameter> read(Value params, Diagnostics diagnostics) {
        List<Parameter> parameters = new ArrayList<>();
        for (Value.Entry entry : params.entries("{since: {type: date, default: 2024-01-01}}")) {
            Text name = entry.key();
            Scope scope = Scope.of("parameter \"" + name.value() + "\"", diagnostics);
            if (BUILT_IN.contains(Ascii.toLowerCase(name.value()))) {
                scope.fail(
                        name.span(),
                        Code.DUPLICATE_NAME,
                        "is built in",
                        "use it without declaring it, or rename yours");
            } else if (!NAME.matcher(name.value()).matches()) {
                scope.fail(
                        name.span(),
                        Code.BAD_VALUE,
                        "has a name that an expression cannot use",
                        "use letters, digits and underscores, and do not start with a digit");
            } else {
                parameters.add(parameter(name, entry.value().in(scope)));
            }
        }
        return parameters;
    }

    private static Parameter parameter(Text name, Value declaration) {
        Text type;
        Text defaultValue = null;
        if (declaration.isMapping()) {
            Settings settings = declaration.settings(KEYS);
            type = settings.get("type").text();
            defaultValue = settings.find("default").map(Value::literal).orElse(null);
        } else {
            type = declaration.called("its type").text();
        }
        return declaration.scope().isBroken()
                ? new Parameter(name.value(), name.span(), null, null)
                : new Parameter(name.value(), name.span(), type, defaultValue);
    }
}
