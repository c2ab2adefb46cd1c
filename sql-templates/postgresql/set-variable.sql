-- A setting cannot be NULL, so a value gets a prefix and NULL is the empty text.
do $$
declare
  answers text[] := array(select coalesce('=' || cast(q.answer as text), '') from (
{query}
  ) q (answer) limit 2);
begin
  if cardinality(answers) <> 1 then
    raise exception using message = {complaint};
  end if;
  perform set_config('steelyard.value_' || {number}, answers[1], true);
end $$;
