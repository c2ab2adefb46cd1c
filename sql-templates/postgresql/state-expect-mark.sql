do $$
begin
  if not exists (select from {marks} where mark_id = {id} and mark is not distinct from {mark}) then
    raise serialization_failure using message = {complaint};
  end if;
end $$;
