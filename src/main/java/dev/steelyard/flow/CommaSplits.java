package dev.steelyard.flow;

import com.google.common.base.CharMatcher;
import dev.steelyard.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Finds values that YAML cut up: {@code {x: coalesce(a, 0)}} has the two keys {@code x} and {@code 0)}. */
final class CommaSplits {
    static final String HINT = "use block style, with each entry on a line of its own, or put the value in quotes";

    private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");

    private CommaSplits() {}

    /** Reports each cut value once, and leaves out its pieces. Elements are a list's items or a mapping's entries. */
    static <T> List<T> without(List<T> elements, Function<T, List<Node>> nodes, YamlFile file, Scope scope) {
        int[] opened = elements.stream()
                .mapToInt(element -> opened(nodes.apply(element)))
                .toArray();
        List<T> whole = new ArrayList<>();
        int index = 0;
        while (index < opened.length) {
            int last = closing(opened, index);
            if (last == index) {
                whole.add(elements.get(index));
            } else {
                List<Node> cut = nodes.apply(elements.get(index));
                Span span = file.span(cut.get(cut.size() - 1));
                scope.garble(span, "has a value that YAML splits at the comma inside its parentheses", HINT);
            }
            index = last + 1;
        }
        return whole;
    }

    static List<Node> ofEntry(NodeTuple entry) {
        return List.of(entry.getKeyNode(), entry.getValueNode());
    }

    /** In {@code [x: f(a, b)]} the first item is a mapping without braces, which starts where its key does. */
    static List<Node> ofItem(Node item) {
        if (item instanceof MappingNode mapping && mapping.getValue().size() == 1) {
            NodeTuple entry = mapping.getValue().get(0);
            if (start(entry.getKeyNode()) == start(item)) {
                return ofEntry(entry);
            }
        }
        return List.of(item);
    }

    private static int start(Node node) {
        return node.getStartMark().orElseThrow().getIndex();
    }

    /** The element that closes what the first one opens. If none does, the mistake is not YAML's. */
    private static int closing(int[] opened, int first) {
        int depth = 0;
        for (int index = first; index < opened.length; index++) {
            depth += opened[index];
            if (depth <= 0) {
                return index;
            }
        }
        return first;
    }

    private static int opened(List<Node> nodes) {
        int depth = 0;
        for (Node node : nodes) {
            if (node instanceof ScalarNode scalar && scalar.isPlain()) {
                String code = QUOTED.matcher(scalar.getValue()).replaceAll("");
                depth += CharMatcher.is('(').countIn(code) - CharMatcher.is(')').countIn(code);
            }
        }
        return depth;
    }
}
