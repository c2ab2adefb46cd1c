-- The rows that differ from the one before them, or from the head. Each opens a version that lasts until the next.
select c.*, row_number() {window} as steelyard_step, lead(c.{as_of}) {window} as steelyard_until
from (
  select c.*, {opens} as steelyard_opens
  from {timely} c
) c
where c.steelyard_opens;
