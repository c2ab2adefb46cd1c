package dev.steelyard.connector.generic;

import dev.steelyard.connector.jdbc.Faults;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Address;
import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an unknown driver's exceptions by their SQL states. Any of its messages may quote the URL or a password. */
final class GenericFaults implements Faults {
    private static final String SECRET_KEY = "(?i)[\\w.-]*(?:pass|pwd|secret|token|key|credential|auth)[\\w.-]*";
    /** A setting, {@code //user:password@host} and {@code user/password@host}. */
    private static final Pattern SECRET_IN_URL =
            Pattern.compile(SECRET_KEY + "\\s*=\\s*([^;&]+)|//[^/:@]*:(.+)@|:[^/:@]+/([^/].*)@");

    private final String url;
    private final List<String> secrets;
    private Map<String, String> states;

    GenericFaults(Address address, Dialect dialect) {
        this.url = address.url();
        this.states = dialect.section("error.");
        Stream<String> inUrl = SECRET_IN_URL
                .matcher(url)
                .results()
                .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3)));
        Stream<String> inProperties = address.properties().entrySet().stream()
                .filter(property -> property.getKey().matches(SECRET_KEY))
                .map(Map.Entry::getValue);
        this.secrets = Stream.of(inUrl, inProperties, Stream.ofNullable(address.password()))
                .flatMap(Function.identity())
                .filter(secret -> secret != null && !secret.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** Takes the states for the driver's own codes from a dialect that is known only after connecting. */
    void use(Dialect dialect) {
        states = dialect.section("error.");
    }

    @Override
    public boolean isPassing(SQLException failure) {
        return failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || String.valueOf(state(failure)).matches("08...|40...|HYT..");
    }

    @Override
    public String message(SQLException failure) {
        // The failure of a batch quotes the row, and the next one has the reason.
        String message = String.valueOf(Objects.requireNonNullElse(failure.getNextException(), failure)
                        .getMessage())
                .replace(url, "its url");
        for (String secret : secrets) {
            // A short one, such as "a", is hidden only as a word, or every message would be unreadable.
            String quoted = Pattern.quote(secret);
            message = message.replaceAll(secret.length() < 4 ? "(?<!\\w)" + quoted + "(?!\\w)" : quoted, "***");
        }
        return message.lines().findFirst().orElse("").replaceFirst("; SQL statement:$", "");
    }

    @Override
    public SiteException ofStatement(String site, SQLException failure) {
        return exception(site, failure, Fault.LASTING);
    }

    @Override
    public SiteException ofConnecting(String site, SQLException failure) {
        return exception(site, failure, Fault.REFUSED);
    }

    /** It has no cause, since a stack trace would print the driver's own words. */
    private SiteException exception(String site, SQLException failure, Fault otherwise) {
        return new SiteException(
                site, isPassing(failure) ? Fault.PASSING : otherwise, message(failure), state(failure), null);
    }

    private @Nullable String state(SQLException failure) {
        return states.getOrDefault(String.valueOf(failure.getErrorCode()), failure.getSQLState());
    }
}
