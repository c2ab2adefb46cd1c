package dev.steelyard.connector.h2;

import com.google.common.base.Splitter;
import dev.steelyard.site.Address;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.util.StringUtils;

/** An address taken apart. H2 repeats a URL in its errors, so the settings, with any password, travel beside it. */
final class H2Url {
    static final String PREFIX = "jdbc:h2:";

    private static final Pattern SERVER =
            Pattern.compile("(?:tcp|ssl):(?://)?(?<host>[^/]*?)(?::(?<port>\\d+))?/(?<name>.*)");
    /** Such as {@code mem:} or {@code zip:}. One letter is a drive. */
    private static final Pattern SCHEME = Pattern.compile("\\w{2,}:.*");

    private final String location;
    private final Map<String, String> settings = new HashMap<>();

    H2Url(Address address) {
        List<String> halves =
                Splitter.on(';').limit(2).splitToList(address.url().substring(PREFIX.length()));
        location = resolved(halves.get(0), address);
        for (String setting : StringUtils.arraySplit(halves.size() > 1 ? halves.get(1) : "", ';', false)) {
            int equals = setting.indexOf('=');
            if (equals > 0) {
                set(setting.substring(0, equals), setting.substring(equals + 1));
            } else if (!setting.isBlank()) {
                throw refused(address, "a setting in the URL is not of the form ;NAME=VALUE");
            }
        }
        address.properties().forEach(this::set);
        Optional.ofNullable(address.user()).ifPresent(user -> set("USER", user));
        Optional.ofNullable(address.password()).ifPresent(password -> set("PASSWORD", password));
        if (isFile() && !address.mayCreate()) {
            set("IFEXISTS", "TRUE");
        }
        // H2's shutdown hook would close the database under the cleanup of an interrupted run. AUTO_SERVER needs it.
        if (!SERVER.matcher(location).matches() && !has("AUTO_SERVER")) {
            settings.putIfAbsent("DB_CLOSE_ON_EXIT", "FALSE");
        }
    }

    /** The URL without its prefix and its settings. */
    String location() {
        return location;
    }

    boolean isFile() {
        return !location.startsWith("mem:") && !SERVER.matcher(location).matches();
    }

    boolean has(String setting) {
        return settings.containsKey(setting);
    }

    Properties driverProperties() {
        Properties properties = new Properties();
        properties.putAll(settings);
        return properties;
    }

    /** The same for every spelling of one database, given the path that it reports, which is empty in memory. */
    String canonical(String reportedPath) {
        Matcher server = SERVER.matcher(location);
        boolean remote = server.matches();
        String name = remote ? server.group("name") : location;
        if (name.equals("mem:")) {
            return UUID.randomUUID().toString(); // Each connection gets a database of its own.
        }
        String database = reportedPath.isEmpty() ? name : reportedPath;
        return remote
                ? host(server.group("host")) + ":" + Objects.requireNonNullElse(server.group("port"), "9092") + "/"
                        + database
                : database;
    }

    private void set(String name, String value) {
        settings.put(name.strip().toUpperCase(Locale.ROOT), value);
    }

    private static String host(String written) {
        try {
            InetAddress host = InetAddress.getByName(written);
            return host.isLoopbackAddress() ? "localhost" : host.getHostAddress();
        } catch (UnknownHostException e) {
            return written; // A cluster lists several.
        }
    }

    private static String resolved(String written, Address address) {
        String path = written.startsWith("file:") ? written.substring("file:".length()) : written;
        if (path.startsWith("~") || SCHEME.matcher(path).matches()) {
            return path;
        }
        if (path.isBlank()) {
            throw refused(address, "the URL names no database");
        }
        String absolute;
        try {
            absolute =
                    address.folder().resolve(path).toAbsolutePath().normalize().toString();
        } catch (InvalidPathException e) {
            throw refused(address, "the URL does not hold a path: " + e.getReason());
        }
        if (absolute.contains(";")) {
            throw refused(address, "H2 cannot open a path with a semicolon in it: " + absolute);
        }
        return absolute;
    }

    private static SiteException refused(Address address, String message) {
        return new SiteException(address.name(), Fault.REFUSED, message, null, null);
    }
}
