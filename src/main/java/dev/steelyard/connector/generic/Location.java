package dev.steelyard.connector.generic;

import dev.steelyard.dialect.Capability;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Address;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is.
 *
 * @param url for the driver, with a file's path made absolute
 * @param database equal for two URLs that are known to reach one database
 * @param options what else the URL says
 */
record Location(
        String url,
        String database,
        String options,
        @Nullable String fileName) {
    private static final Pattern FILE_URL = Pattern.compile("(?s)(jdbc:[\\w-]+:)(file:)?([^:?][^?]*)(\\?.*)?");

    static Location of(Address address, Dialect dialect) {
        Matcher parts = FILE_URL.matcher(address.url());
        if (!dialect.can(Capability.FILE_URL)
                || !parts.matches()
                || address.url().matches("(?s).*(:memory:|mode=memory).*")) {
            return new Location(address.url(), address.url(), "", null);
        }
        boolean isUri = parts.group(2) != null;
        String options = Objects.requireNonNullElse(parts.group(4), "");
        try {
            String written = isUri
                    ? URLDecoder.decode(parts.group(3).replace("+", "%2B"), StandardCharsets.UTF_8)
                    : parts.group(3);
            Path file = address.folder().resolve(written).normalize();
            // The driver would make an empty database, and the user would then hear only that a table is missing.
            if (!Files.isRegularFile(file) && !address.mayCreate()) {
                throw new SiteException(address.name(), Fault.REFUSED, "there is no database file " + file, null, null);
            }
            return new Location(
                    parts.group(1) + (isUri ? "file:" + file.toUri().getRawPath() : file) + options,
                    (Files.exists(file) ? file.toRealPath() : file).toString(),
                    options,
                    String.valueOf(file.getFileName()));
        } catch (IOException | IllegalArgumentException e) {
            throw new SiteException(address.name(), Fault.REFUSED, "its url does not name a file", null, null);
        }
    }

    String canonical() {
        return database + options;
    }
}
