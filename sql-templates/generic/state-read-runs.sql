select r.run_id, r.flow, r.started_at, r.previous_mark, r.mark
from {runs} r
where r.mark_id = {id}
order by r.started_at desc;
