package dev.steelyard.connector.jdbc;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.steelyard.dialect.Dialect;
import java.util.List;
import java.util.stream.Stream;

/** Builds a site's identity. Its parts are hashed, since a statement or a property can hold a secret. */
public final class Identity {
    private Identity() {}

    public static String of(Dialect dialect, List<String> facts, List<String> initStatements) {
        Hasher hasher = Hashing.sha256().newHasher();
        Stream.concat(facts.stream(), initStatements.stream())
                .forEach(part -> hasher.putInt(part.length()).putUnencodedChars(part));
        return dialect.name() + ":" + hasher.hash();
    }
}
