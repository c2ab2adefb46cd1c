select r.run_id, r.flow, cast(cast(r.started_at as timestamp) as varchar), r.previous_mark, r.mark
from {runs} r
where r.mark_id = {id}
order by r.started_at desc
fetch first {limit} rows only;
