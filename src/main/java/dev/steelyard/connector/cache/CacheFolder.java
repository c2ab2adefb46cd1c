package dev.steelyard.connector.cache;

import dev.steelyard.site.CacheStore;
import dev.steelyard.site.Moved;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.Site;
import dev.steelyard.site.SiteException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cached rows in one folder, as one command sees them. Closing it deletes the drafts that were not published. */
public final class CacheFolder implements CacheStore, AutoCloseable {
    private static final String SUFFIX = ".rows";
    private static final String DRAFT = ".draft-";

    /** A draft that has lain this long is a killed run's, and an unreadable file is of no use to any release. */
    private static final Duration ABANDONED = Duration.ofDays(7);

    private final Path folder;
    private final Instant now;
    private final Map<String, Place> places = new HashMap<>();

    /** The time is that of the machine's clock, before the command has read any row. */
    public CacheFolder(Path folder, Instant now) {
        this.folder = folder;
        this.now = now;
    }

    @Override
    public Entry entry(String key) {
        return places.computeIfAbsent(key, Place::new);
    }

    /** Puts each draft in its place in one step, and deletes what has expired. The run has committed, so nothing here fails it. */
    public void publish() {
        places.values().forEach(place -> quietly(place::publish));
        if (Files.isDirectory(folder)) {
            quietly(() -> {
                try (Stream<Path> files = Files.list(folder)) {
                    files.forEach(file -> quietly(() -> sweep(file)));
                }
            });
        }
    }

    @Override
    public void close() {
        places.values().forEach(place -> quietly(place::close));
    }

    private void sweep(Path file) throws IOException {
        String name = String.valueOf(file.getFileName());
        if ((name.endsWith(SUFFIX) || name.startsWith(DRAFT)) && expiry(file).isBefore(now)) {
            Files.deleteIfExists(file);
        }
    }

    private static Instant expiry(Path file) throws IOException {
        Instant abandoned = Files.getLastModifiedTime(file).toInstant().plus(ABANDONED);
        if (!file.toString().endsWith(SUFFIX)) {
            return abandoned;
        }
        try (DataInputStream in = new DataInputStream(Files.newInputStream(file))) {
            CacheFile.Heading heading = CacheFile.Heading.read(in);
            return heading.readAt().plus(heading.maxAge());
        } catch (IOException unreadable) {
            return abandoned;
        }
    }

    private interface Chore {
        void run() throws IOException;
    }

    private static void quietly(Chore chore) {
        try {
            chore.run();
        } catch (IOException | UncheckedIOException ignored) {
            // A later run reads the source again, or tidies up.
        }
    }

    private SiteException failure(String verb, IOException cause) {
        return new SiteException(
                Site.ENGINE,
                SiteException.Fault.LASTING,
                "the cache in " + folder + " cannot be " + verb + " (" + cause.getMessage()
                        + "); STEELYARD_HOME can name another folder",
                null,
                cause);
    }

    private final class Place implements Entry {
        private final String key;
        private final Path path;
        private final Optional<CacheFile> found;
        private @Nullable Path draft;

        Place(String key) {
            this.key = key;
            this.path = folder.resolve(key + SUFFIX);
            this.found = open(path);
        }

        /** Rows from the future were saved by a clock that has since been put back, so their age is unknown. */
        @Override
        public Optional<Duration> age() {
            return found.map(CacheFile::heading)
                    .filter(heading -> heading.key().equals(key))
                    .map(heading -> Duration.between(heading.readAt(), now))
                    .filter(age -> !age.isNegative());
        }

        @Override
        public long rows() {
            return found.map(CacheFile::rows).orElse(0L);
        }

        @Override
        public Moved read(RowSink sink) {
            try {
                return found.orElseThrow().read(sink);
            } catch (IOException e) {
                throw failure("read", e);
            }
        }

        @Override
        public Moved save(Duration maxAge, Function<RowSink, Moved> source) {
            try {
                if (!Files.isDirectory(folder)) {
                    Files.writeString(Files.createDirectories(folder).resolve(".gitignore"), "*\n");
                }
                // Only its owner may read a temporary file.
                Path file = draft != null ? draft : Files.createTempFile(folder, DRAFT, "");
                draft = file;
                return CacheFile.write(file, new CacheFile.Heading(key, now, maxAge), source, e -> failure("saved", e));
            } catch (IOException e) {
                throw failure("saved", e);
            }
        }

        void publish() throws IOException {
            if (draft != null) {
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            }
        }

        void close() throws IOException {
            if (found.isPresent()) {
                found.get().close();
            }
            if (draft != null) {
                Files.deleteIfExists(draft);
            }
        }
    }

    private static Optional<CacheFile> open(Path path) {
        try {
            return Optional.of(CacheFile.open(path));
        } catch (IOException missingOrUnsound) {
            return Optional.empty();
        }
    }
}
