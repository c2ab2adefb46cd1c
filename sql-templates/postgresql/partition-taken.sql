-- All the times that have a range partition, as one multirange.
(select coalesce(range_agg(tstzrange(low::timestamptz, high::timestamptz)), tstzmultirange()) from (
{ranges}
) taken);
