package dev.steelyard.demo;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/** The demo's files: a flow, its connections, and the two databases under {@code tpch-data}. */
public record DemoFolder(Path path) {
    private static final String FLOW = "revenue.yaml";
    private static final String SCALE = "scale";

    public Path flow() {
        return path.resolve(FLOW);
    }

    /** Writes the flow and the connections where they are missing, so that a user's edits stay. */
    public void writeMissingFiles() throws IOException {
        Files.createDirectories(path);
        for (String name : List.of(FLOW, "connections.yaml")) {
            if (!Files.exists(path.resolve(name))) {
                Files.write(path.resolve(name), Resources.toByteArray(Resources.getResource(DemoFolder.class, name)));
            }
        }
    }

    /** The scale of the databases, if both are there and whole. */
    public Optional<Double> scale() throws IOException {
        for (String name : List.of(SCALE, "shop.mv.db", "warehouse.mv.db")) {
            if (!Files.exists(data().resolve(name))) {
                return Optional.empty();
            }
        }
        return Optional.ofNullable(
                Doubles.tryParse(Files.readString(data().resolve(SCALE)).strip()));
    }

    /** The databases get their folder's name only once they are whole, so an interrupted demo is never taken for a done one. */
    public void makeData(double scale) throws IOException, SQLException {
        Path partial = path.resolve("tpch-data.partial");
        if (partial.toAbsolutePath().toString().contains(";")) {
            throw new IOException("H2 cannot open a path with a semicolon in it");
        }
        remove(partial);
        Files.createDirectory(partial);
        make(
                partial.resolve("shop"),
                scale,
                List.of(Tpch.ORDERS, Tpch.LINEITEM),
                "create index orders_by_date on orders (o_orderdate)");
        make(partial.resolve("warehouse"), scale, List.of(Tpch.CUSTOMER, Tpch.NATION, Tpch.REGION));
        Files.writeString(partial.resolve(SCALE), scale + "\n");
        remove(data());
        Files.move(partial, data(), StandardCopyOption.ATOMIC_MOVE);
    }

    private Path data() {
        return path.resolve("tpch-data");
    }

    private static void make(Path file, double scale, List<Tpch> tables, String... indexes) throws SQLException {
        // Compacting at the close would add seconds, to save space that a demo can spare.
        String url = "jdbc:h2:" + file.toAbsolutePath() + ";TRACE_LEVEL_FILE=0;MAX_COMPACT_TIME=0";
        try (Connection database = DriverManager.getConnection(url);
                Statement statement = database.createStatement()) {
            for (Tpch table : tables) {
                table.load(database, scale);
            }
            for (String index : indexes) {
                statement.execute(index);
            }
            statement.execute("analyze");
        }
    }

    private static void remove(Path folder) throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
