package dev.steelyard.flow;

import java.util.List;
import java.util.stream.Stream;

/** Each lane is an output's name and its condition. */
public record Route(List<Operation.Assignment> lanes) implements Operation {
    /** The output of the rows that take no lane. */
    public static final String DEFAULT = "default";

    public List<String> outputs() {
        return Stream.concat(lanes.stream().map(lane -> lane.name().text()), Stream.of(DEFAULT))
                .toList();
    }
}
