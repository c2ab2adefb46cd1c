-- Gives each of {rows} the first reason for which its table would refuse it.
select
  c.*,
  {verdict}
from (
{rows}
) c{joins};
