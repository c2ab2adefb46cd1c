package dev.steelyard.connector.mariadb;

import dev.steelyard.connector.jdbc.ServerUrl;
import dev.steelyard.site.Address;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An address taken apart. The driver repeats a URL that it dislikes, so it gets one with no secret in it. */
final class MariaDbUrl {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?";
    private static final Pattern FORM = Pattern.compile("(?:jdbc:)?(?:mariadb|mysql):(?<mode>\\w+:)?//"
            + ServerUrl.LOGIN + "(?<hosts>" + HOST + "(?:," + HOST + ")*)?/(?<database>[^?@/]+)" + ServerUrl.QUERY);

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

    private MariaDbUrl(Address address) {
        // The driver takes a JDBC URL's parts as they are written.
        ServerUrl url = new ServerUrl(address, FORM, UnaryOperator.identity());
        properties.put("connectTimeout", "5000");
        properties.putAll(url.login());
        for (ServerUrl.Setting setting : url.query()) {
            // The driver would ignore the command-line client's spelling, and connect without TLS.
            properties.put(
                    setting.name().replace("ssl-mode", "sslMode"),
                    url.decoded(setting.value().orElseThrow(IllegalArgumentException::new)));
        }
        url.override(properties);
        properties.putAll(PINNED);
        properties.put("database", url.decoded(url.part("database")));
        String hosts = url.part("hosts");
        jdbcUrl = "jdbc:mariadb:" + url.part("mode") + "//" + (hosts.isEmpty() ? "localhost" : hosts) + "/";
    }

    static MariaDbUrl of(Address address) {
        return ServerUrl.read(
                address,
                MariaDbUrl::new,
                "mariadb",
                "it needs a database, and any / ? @ or % within a part is percent-encoded");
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
}
