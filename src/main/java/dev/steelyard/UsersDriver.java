package dev.steelyard;

import dev.steelyard.connector.generic.GenericConnector;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.dialect.Dialects;
import dev.steelyard.flow.Connection;
import dev.steelyard.flow.Text;
import dev.steelyard.site.Address;
import dev.steelyard.site.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the driver and the dialect of a connection that names its own jar. */
record UsersDriver(Connection connection, Connection.Driver given, Dialects dialects) {
    /** The mistake of a URL that no built-in connector takes, on a connection with no driver. */
    static InvalidFlowException missing(Connection connection, String builtIn) {
        String subject = "the connection \"" + connection.name() + "\"";
        return GenericConnector.product(connection.url())
                .map(product -> new InvalidFlowException(
                        connection.span(),
                        Code.UNSUPPORTED,
                        subject + " has a jdbc:" + product + ": url, for which Steelyard has no driver of its own",
                        "add driver: with the path of that database's JDBC jar; see docs/other-databases.md"))
                .orElseGet(() -> new InvalidFlowException(
                        connection.span(),
                        Code.UNSUPPORTED,
                        subject + " has a url of a kind that is not supported in this release",
                        builtIn + "; any other jdbc: url needs driver: with the path of its jar"));
    }

    Site open(Address address) {
        return new GenericConnector(driver(), this::dialect).open(address);
    }

    private Dialect dialect(String product) {
        Text chosen = given.dialect();
        if (chosen == null) {
            return dialects.generic(null, product);
        }
        if (!chosen.value().endsWith(".properties")) {
            if (!dialects.has(chosen.value())) {
                throw mistake(
                        chosen.span(),
                        Code.BAD_DIALECT,
                        "names the dialect \"" + chosen.value() + "\", which has no file",
                        "give the path of a .properties file, or its folder with --dialects, or leave dialect: out");
            }
            return dialects.generic(chosen.value(), product);
        }
        Path file = connection.folder().resolve(chosen.value()).normalize();
        if (!Files.isRegularFile(file)) {
            throw mistake(
                    chosen.span(),
                    Code.UNREADABLE_FILE,
                    "names the dialect " + file + ", which does not exist",
                    "a relative path starts at the folder of the file that names it");
        }
        String name = String.valueOf(file.getFileName()).replaceFirst("\\.properties$", "");
        return dialects.with(file.resolveSibling("")).generic(name, product);
    }

    private Driver driver() {
        Text named = given.className();
        Span span = named != null ? named.span() : given.jars().span();
        ClassLoader loader = given.jars().loader();
        try {
            if (named != null) {
                return Class.forName(named.value(), true, loader)
                        .asSubclass(Driver.class)
                        .getConstructor()
                        .newInstance();
            }
            for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
                if (driver.acceptsURL(connection.url())) {
                    return driver;
                }
            }
        } catch (ReflectiveOperationException | ClassCastException | LinkageError | ServiceConfigurationError e) {
            throw mistake(
                    span,
                    Code.BAD_VALUE,
                    "has a driver that cannot be loaded: " + e,
                    "driver_class is the full name of a java.sql.Driver, and driver: lists all the jars that it needs");
        } catch (SQLException | RuntimeException e) {
            // The driver's own words could quote the URL.
            throw mistake(span, Code.BAD_VALUE, "has a url that its driver cannot read", "check its form");
        }
        throw mistake(
                span,
                Code.BAD_VALUE,
                "has no driver in its jars that takes its url",
                "check the start of the url; if the jar does not declare its driver, add driver_class:");
    }

    private InvalidFlowException mistake(Span span, Code code, String predicate, String hint) {
        return new InvalidFlowException(span, code, "the connection \"" + connection.name() + "\" " + predicate, hint);
    }
}
