package dev.steelyard.connector.jdbc;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.steelyard.site.Address;
import dev.steelyard.site.SiteException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A server's URL, in JDBC's form or in that of the database's own client. What is wrong with one is an {@link
 * IllegalArgumentException}, which {@link #read} turns into a refusal that repeats no part of it.
 */
public final class ServerUrl {
    /** The pieces of a pattern that name the groups which this class reads. */
    public static final String LOGIN = "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?";

    public static final String QUERY = "(?:\\?(?<query>.*))?";

    /** Its name and value are as written, and it has no value if it has no equals sign. */
    public record Setting(String name, Optional<String> value) {}

    private final Address address;
    private final Matcher parts;
    private final UnaryOperator<String> driversDecoding;

    /** The operator decodes a part of a JDBC URL as the driver would. */
    public ServerUrl(Address address, Pattern form, UnaryOperator<String> driversDecoding) {
        this.address = address;
        this.parts = form.matcher(address.url());
        this.driversDecoding = driversDecoding;
        if (!parts.matches()) {
            throw new IllegalArgumentException();
        }
    }

    public static <T> T read(Address address, Function<Address, T> reader, String scheme, String hint) {
        try {
            return reader.apply(address);
        } catch (IllegalArgumentException e) {
            throw new SiteException(
                    address.name(),
                    SiteException.Fault.REFUSED,
                    "the URL is not of the form " + scheme + "://user:password@host:port/database?name=value\n" + hint,
                    null,
                    null);
        }
    }

    /** As written, and empty if it is left out. */
    public String part(String group) {
        return Strings.nullToEmpty(parts.group(group));
    }

    /** The user and the password that stand before the host. */
    public Map<String, String> login() {
        return Stream.of("user", "password")
                .filter(group -> parts.group(group) != null)
                .collect(Collectors.toMap(group -> group, group -> decoded(part(group))));
    }

    public List<Setting> query() {
        return Splitter.on('&')
                .omitEmptyStrings()
                .splitToStream(part("query"))
                .map(Splitter.on('=').limit(2)::splitToList)
                .map(halves ->
                        new Setting(halves.get(0), halves.stream().skip(1).findFirst()))
                .toList();
    }

    /** What the connection gives beside its URL outranks the URL. */
    public void override(Map<String, String> properties) {
        properties.putAll(address.properties());
        Optional.ofNullable(address.user()).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(address.password()).ifPresent(password -> properties.put("password", password));
    }

    /** To a database's own client, a plus is a plus and not a space. */
    public String decoded(String part) {
        return address.url().startsWith("jdbc:")
                ? driversDecoding.apply(part)
                : URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
