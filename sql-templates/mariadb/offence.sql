-- Gives one message if {offenders} has more than {allowed} rows, and no row otherwise.
select concat({complaint}, max(total), ', such as ', group_concat(offence order by offence separator '; ')) as message
from (
  select {key} as offence, count(*) over () as total
  from (
{offenders}
  ) o
  order by 1
  limit {shown}
) shown
having max(total) > {allowed};
