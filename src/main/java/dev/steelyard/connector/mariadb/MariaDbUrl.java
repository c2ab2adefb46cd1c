package dev.steelyard.connector.mariadb;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.steelyard.site.Address;
import dev.steelyard.site.SiteException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An address taken apart. The driver repeats a URL that it dislikes, so it gets one with no secret in it. */
final class MariaDbUrl {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?";
    private static final Pattern FORM = Pattern.compile(
            "(?:jdbc:)?(?:mariadb|mysql):(?<mode>\\w+:)?//(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?" + "(?<hosts>"
                    + HOST + "(?:," + HOST + ")*)?/(?<database>[^?@/]+)(?:\\?(?<query>.*))?");

    /** What the transport relies on: times that the JVM's zone never shifts, and counts of matched rows. */
    private static final Map<String, String> PINNED = Map.of(
            "preserveInstants", "false",
            "forceConnectionTimeZoneToSession", "false",
            "autocommit", "true",
            "useAffectedRows", "false",
            "tinyInt1isBit", "true",
            "yearIsDateType", "false",
            "dumpQueriesOnException", "false");

    private final Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String jdbcUrl;

    /** The driver takes a JDBC URL's parts as they are written. The other kind has them percent-encoded. */
    private final boolean encoded;

    private MariaDbUrl(Address address) {
        Matcher url = FORM.matcher(address.url());
        if (!url.matches()) {
            throw new IllegalArgumentException();
        }
        encoded = !address.url().startsWith("jdbc:");
        properties.put("connectTimeout", "5000");
        Stream.of("user", "password")
                .filter(part -> url.group(part) != null)
                .forEach(part -> properties.put(part, decoded(url.group(part))));
        for (String pair : Splitter.on('&').omitEmptyStrings().split(Strings.nullToEmpty(url.group("query")))) {
            int equals = pair.indexOf('=');
            if (equals < 0) {
                throw new IllegalArgumentException();
            }
            // The driver would ignore the command-line client's spelling, and connect without TLS.
            properties.put(
                    pair.substring(0, equals).replace("ssl-mode", "sslMode"), decoded(pair.substring(equals + 1)));
        }
        properties.putAll(address.properties());
        properties.putAll(PINNED);
        properties.put("database", decoded(url.group("database")));
        properties.compute("user", (key, inUrl) -> address.user() == null ? inUrl : address.user());
        properties.compute("password", (key, inUrl) -> address.password() == null ? inUrl : address.password());
        jdbcUrl = "jdbc:mariadb:" + Strings.nullToEmpty(url.group("mode")) + "//"
                + Objects.requireNonNullElse(url.group("hosts"), "localhost") + "/";
    }

    static MariaDbUrl of(Address address) {
        try {
            return new MariaDbUrl(address);
        } catch (IllegalArgumentException e) {
            throw new SiteException(
                    address.name(),
                    SiteException.Fault.REFUSED,
                    "the URL is not of the form mariadb://user:password@host:port/database?name=value\n"
                            + "it needs a database, and any / ? @ or % within a part is percent-encoded",
                    null,
                    null);
        }
    }

    String jdbcUrl() {
        return jdbcUrl;
    }

    Properties driverProperties() {
        Properties all = new Properties();
        properties.forEach(all::setProperty);
        return all;
    }

    boolean allowsLocalFiles() {
        return !properties.getOrDefault("allowLocalInfile", "true").matches("(?i)false|0");
    }

    /** The properties that could make two sessions behave differently. */
    List<String> settings() {
        return Stream.of("sessionVariables", "initSql", "connectionCollation", "transactionIsolation")
                .map(name -> properties.getOrDefault(name, ""))
                .toList();
    }

    private String decoded(String part) {
        return encoded ? URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8) : part;
    }
}
