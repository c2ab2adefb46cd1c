-- The rows that differ from the one before them, or from the head. Each opens a version that lasts until the next.
select c.*, row_number() over in_time as steelyard_step, lead(c.{as_of}) over in_time as steelyard_until
from (
  select c.*, {opens} as steelyard_opens
  from {timely} c
  window in_time as ({window})
) c
where c.steelyard_opens
window in_time as ({window});
