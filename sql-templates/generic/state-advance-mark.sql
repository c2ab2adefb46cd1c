update {marks}
set mark = coalesce((
{next}
), mark)
where mark_id = {id};
insert into {runs} (run_id, flow, started_at, mark_id, previous_mark, mark)
select run_id, {flow}, {utc_now}, mark_id, previous_mark, mark
from {marks}
where mark_id = {id};
