-- As in assert.sql, but the failure is one worth trying again.
select {complaint} as steelyard_conflict
from {marks}
where mark_id = {id} and coalesce(mark, 'none') <> coalesce({mark}, 'none');
