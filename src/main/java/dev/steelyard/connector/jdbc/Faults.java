package dev.steelyard.connector.jdbc;

import dev.steelyard.site.SiteException;
import dev.steelyard.site.SiteException.Fault;
import java.sql.SQLException;

/** Reads one driver's exceptions. */
public interface Faults {
    /** Whether the same request could succeed later. */
    boolean isPassing(SQLException failure);

    /** One or two plain lines, without the statement and without the row. */
    String message(SQLException failure);

    default SiteException ofStatement(String site, SQLException failure) {
        Fault fault = isPassing(failure) ? Fault.PASSING : Fault.LASTING;
        return new SiteException(site, fault, message(failure), failure.getSQLState(), failure);
    }

    default SiteException ofConnecting(String site, SQLException failure) {
        Fault fault = isPassing(failure) ? Fault.PASSING : Fault.REFUSED;
        return new SiteException(site, fault, message(failure), failure.getSQLState(), failure);
    }
}
