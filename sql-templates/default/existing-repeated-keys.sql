-- One row for each key, with the number of rows that have it, so that matching cannot multiply incoming rows.
select t.*
from (
  select t.*, count(*) over by_key as steelyard_matches, row_number() over by_key as steelyard_position
  from {target} t{where}
  window by_key as (partition by {keys})
) t
-- Not "= 1", from which a planner expects so few rows that it would choose a nested loop.
where t.steelyard_position <= 1;
