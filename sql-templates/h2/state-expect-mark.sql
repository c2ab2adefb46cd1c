select signal('40001', {complaint})
where not exists (select 1 from {marks} where mark_id = {id} and mark is not distinct from {mark});
