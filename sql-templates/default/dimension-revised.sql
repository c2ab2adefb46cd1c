-- The versions that close or are overwritten, with their new values.
select
{values}
from {target} v
{joins}
where {differs};
