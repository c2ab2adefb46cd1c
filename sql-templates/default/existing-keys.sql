-- The rows that a write matches, where the table itself keeps their keys unique.
select t.*, 1 as steelyard_matches
from {target} t{where};
