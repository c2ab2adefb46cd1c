-- Gives one message if {offenders} has more than {allowed} rows, and no row otherwise.
select {complaint} || max(total) || ', such as '
  || string_agg(offence, '; ' order by offence) as message
from (
  select {key} as offence, count(*) over () as total
  from (
{offenders}
  ) o
  order by 1
  fetch first {shown} rows only
) shown
having max(total) > {allowed};
