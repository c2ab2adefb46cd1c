-- The connector counts these rows, and shows the first keys.
select {complaint} as message, {key} as offence, {allowed} as allowed
from (
{offenders}
) o;
