package dev.steelyard.connector.file;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The files that a command has begun to write. Those that it does not publish are deleted when it ends. */
final class Drafts implements AutoCloseable {
    /** Enough of a file's attributes to tell that it has been written since. */
    private record Version(
            long size, FileTime modified, @Nullable Object identity) {}

    private final Set<Path> begun = new HashSet<>();
    private final Map<Path, Optional<Version>> extended = new HashMap<>();
    private @Nullable Path scratch;

    /** A rename is atomic only within one file system, and the target's own folder may not exist yet. */
    static Path beside(Path target, String tag) {
        return nearestFolder(target).resolve(".steelyard-" + tag + ".tmp");
    }

    /** For a draft that is never published, in a folder that only this user can read. */
    Path aside(String tag) throws IOException {
        if (scratch == null) {
            scratch = Files.createTempDirectory("steelyard-drafts-");
        }
        return scratch.resolve(tag);
    }

    static Path nearestFolder(Path target) {
        Path folder = requireNonNull(target.getParent());
        return Files.exists(folder) ? folder : nearestFolder(folder);
    }

    /** The rows of a file that only its owner may read are no more open while they are written. */
    void begin(Path draft, Path target, boolean adds) throws IOException {
        begun.add(draft);
        Files.deleteIfExists(draft);
        Files.createFile(draft);
        PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        if (view != null && Files.exists(target)) {
            view.setPermissions(
                    Sets.union(Files.getPosixFilePermissions(target), Set.of(PosixFilePermission.OWNER_WRITE)));
        }
        if (adds) {
            extended.putIfAbsent(target, version(target));
        }
    }

    /** Or a crash could leave the target's name on a file whose bytes never reached the disk. */
    void finish(Path draft) throws IOException {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    boolean hasChanged(Path target) throws IOException {
        Optional<Version> seen = extended.get(target);
        return seen != null && !seen.equals(version(target));
    }

    void publish(Path draft, Path target) throws IOException {
        Files.createDirectories(requireNonNull(target.getParent()));
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        extended.remove(target);
    }

    @Override
    public void close() {
        Stream.concat(begun.stream(), Stream.ofNullable(scratch))
                .forEach(path -> FileUtils.deleteQuietly(path.toFile()));
    }

    private static Optional<Version> version(Path path) throws IOException {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        return Optional.of(new Version(file.size(), file.lastModifiedTime(), file.fileKey()));
    }
}
