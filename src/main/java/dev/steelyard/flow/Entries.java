package dev.steelyard.flow;

import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Span;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** The entries of a YAML mapping: each key once, in the order written, with merge keys resolved. */
final class Entries {
    private final YamlFile file;
    private final Scope scope;
    private final Map<String, NodeTuple> found = new LinkedHashMap<>();
    private final Set<Node> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    private Entries(YamlFile file, Scope scope) {
        this.file = file;
        this.scope = scope;
    }

    /** Each key of the result is a scalar. */
    static List<NodeTuple> of(MappingNode mapping, YamlFile file, Scope scope) {
        Entries entries = new Entries(file, scope);
        entries.add(mapping, Set.of());
        return List.copyOf(entries.found.values());
    }

    private void add(MappingNode mapping, Set<String> overridden) {
        if (!visited.add(mapping)) {
            return;
        }
        Map<String, NodeTuple> own = own(mapping);
        own.forEach((key, entry) -> {
            if (key.equals("<<")) {
                Set<String> taken = new HashSet<>(overridden);
                taken.addAll(own.keySet());
                merge(entry, taken);
            } else if (!overridden.contains(key)) {
                found.putIfAbsent(key, entry);
            }
        });
    }

    private void merge(NodeTuple entry, Set<String> overridden) {
        Node value = entry.getValueNode();
        for (Node source : value instanceof SequenceNode list ? list.getValue() : List.of(value)) {
            if (source instanceof MappingNode mapping) {
                add(mapping, overridden);
            } else {
                scope.garble(
                        file.span(entry.getKeyNode()),
                        "merges something that is not a mapping",
                        "write <<: *name, where &name marks a mapping");
            }
        }
    }

    private Map<String, NodeTuple> own(MappingNode mapping) {
        List<NodeTuple> written = mapping.getFlowStyle() == FlowStyle.FLOW
                ? CommaSplits.without(mapping.getValue(), CommaSplits::ofEntry, file, scope)
                : mapping.getValue();
        Map<String, NodeTuple> own = new LinkedHashMap<>();
        for (NodeTuple entry : written) {
            Span span = file.span(entry.getKeyNode());
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                scope.garble(span, "has a list or a mapping where a key belongs", SyntaxErrors.QUOTE);
                continue;
            }
            NodeTuple first = own.putIfAbsent(key.getValue(), entry);
            if (first != null) {
                scope.fail(
                        span,
                        Code.DUPLICATE_NAME,
                        "repeats " + scope.mention("key", key.getValue()),
                        "the first is on line " + file.span(first.getKeyNode()).line() + "; remove or rename one");
            }
        }
        return own;
    }
}
