package dev.steelyard.connector.postgresql;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.steelyard.connector.jdbc.ServerUrl;
import dev.steelyard.site.Address;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An address taken apart. The driver logs and repeats a URL that it dislikes, so it gets one with no secret in it. */
final class PostgresUrl {
    private static final Pattern FORM = Pattern.compile("(?:jdbc:)?postgres(?:ql)?:(?://" + ServerUrl.LOGIN
            + "(?<hosts>[^/?@]*)/?)?(?<database>[^?]*)" + ServerUrl.QUERY);
    private static final Pattern HOST = Pattern.compile("(?<name>[\\w.-]*|\\[[\\w:.%]+])(?::(?<port>[1-9]\\d{0,4}))?");
    private static final Map<String, String> LIBPQ_NAMES =
            Map.of("application_name", "ApplicationName", "connect_timeout", "connectTimeout");
    private static final Set<String> NOT_SETTINGS =
            Set.of("user", "password", "sslpassword", "ApplicationName", "connectTimeout");

    private final Map<String, String> properties = new TreeMap<>();
    private final String jdbcUrl;

    private PostgresUrl(Address address) {
        ServerUrl url = new ServerUrl(address, FORM, part -> URLDecoder.decode(part, StandardCharsets.UTF_8));
        properties.put("ApplicationName", "steelyard");
        properties.put("connectTimeout", "5");
        properties.put("tcpKeepAlive", "true");
        properties.putAll(Maps.filterValues(url.login(), part -> !part.isEmpty()));
        for (ServerUrl.Setting setting : url.query()) {
            String key = url.decoded(setting.name());
            properties.put(
                    LIBPQ_NAMES.getOrDefault(key, key),
                    url.decoded(setting.value().orElse("")));
        }
        url.override(properties);
        String hosts = Splitter.on(',')
                .splitToStream(url.part("hosts"))
                .map(PostgresUrl::host)
                .collect(Collectors.joining(","));
        // A bare @ here is the end of a password with a slash in it, which the server's refusal would repeat.
        if (url.part("database").contains("@")) {
            throw new IllegalArgumentException();
        }
        jdbcUrl = "jdbc:postgresql://" + hosts + "/"
                + URLEncoder.encode(url.decoded(url.part("database")), StandardCharsets.UTF_8);
    }

    static PostgresUrl of(Address address) {
        return ServerUrl.read(address, PostgresUrl::new, "postgresql", "percent-encode any / ? @ or % within a part");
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
}
