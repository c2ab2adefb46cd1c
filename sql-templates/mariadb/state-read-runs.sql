select r.run_id, r.flow, cast(r.started_at as char), r.previous_mark, r.mark
from {runs} r
where r.mark_id = {id}
order by r.started_at desc
limit {limit};
