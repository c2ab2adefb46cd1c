package dev.steelyard.connector.postgresql;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.steelyard.site.Address;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An address taken apart. The driver logs and repeats a URL that it dislikes, so it gets one with no secret in it. */
final class PostgresUrl {
    private static final Pattern FORM = Pattern.compile(
            "(?:jdbc:)?postgres(?:ql)?:(?://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<hosts>[^/?@]*)/?)?"
                    + "(?<database>[^?]*)(?:\\?(?<query>.*))?");
    private static final Pattern HOST = Pattern.compile("(?<name>[\\w.-]*|\\[[\\w:.%]+])(?::(?<port>[1-9]\\d{0,4}))?");
    private static final Map<String, String> LIBPQ_NAMES =
            Map.of("application_name", "ApplicationName", "connect_timeout", "connectTimeout");
    private static final Set<String> NOT_SETTINGS =
            Set.of("user", "password", "sslpassword", "ApplicationName", "connectTimeout");

    private final Address address;
    private final Map<String, String> properties = new TreeMap<>();
    private final String jdbcUrl;

    private PostgresUrl(Address address) {
        this.address = address;
        Matcher url = FORM.matcher(address.url());
        if (!url.matches()) {
            throw new IllegalArgumentException();
        }
        properties.put("ApplicationName", "steelyard");
        properties.put("connectTimeout", "5");
        properties.put("tcpKeepAlive", "true");
        for (String part : List.of("user", "password")) {
            if (!Strings.isNullOrEmpty(url.group(part))) {
                properties.put(part, decoded(url.group(part)));
            }
        }
        for (String pair : Splitter.on('&').omitEmptyStrings().split(Strings.nullToEmpty(url.group("query")))) {
            List<String> halves = Splitter.on('=').limit(2).splitToList(pair);
            String key = decoded(halves.get(0));
            properties.put(LIBPQ_NAMES.getOrDefault(key, key), halves.size() > 1 ? decoded(halves.get(1)) : "");
        }
        properties.putAll(address.properties());
        Optional.ofNullable(address.user()).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(address.password()).ifPresent(password -> properties.put("password", password));
        String hosts = Splitter.on(',')
                .splitToStream(Strings.nullToEmpty(url.group("hosts")))
                .map(PostgresUrl::host)
                .collect(Collectors.joining(","));
        // A bare @ here is the end of a password with a slash in it, which the server's refusal would repeat.
        if (url.group("database").contains("@")) {
            throw new IllegalArgumentException();
        }
        jdbcUrl = "jdbc:postgresql://" + hosts + "/"
                + URLEncoder.encode(decoded(url.group("database")), StandardCharsets.UTF_8);
    }

    static PostgresUrl of(Address address) {
        try {
            return new PostgresUrl(address);
        } catch (IllegalArgumentException e) {
            throw new SiteException(
                    address.name(),
                    Fault.REFUSED,
                    "the URL is not of the form postgresql://user:password@host:port/database?name=value\n"
                            + "percent-encode any / ? @ or % within a part",
                    null,
                    null);
        }
    }

    String jdbcUrl() {
        return jdbcUrl;
    }

    Properties driverProperties() {
        Properties all = new Properties();
        all.putAll(properties);
        return all;
    }

    /** The properties that could make two sessions behave differently. */
    List<String> settings() {
        return properties.entrySet().stream()
                .filter(property -> !NOT_SETTINGS.contains(property.getKey()))
                .map(property -> property.getKey() + "=" + property.getValue())
                .toList();
    }

    private static String host(String written) {
        Matcher host = HOST.matcher(written);
        if (!host.matches() || (host.group("port") != null && Integer.parseInt(host.group("port")) > 65535)) {
            throw new IllegalArgumentException();
        }
        return host.group("name").isEmpty() ? "localhost" + written : written;
    }

    /** A plus is a space to the JDBC driver, and a plus to psql. */
    private String decoded(String part) {
        return URLDecoder.decode(
                address.url().startsWith("jdbc:") ? part : part.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
