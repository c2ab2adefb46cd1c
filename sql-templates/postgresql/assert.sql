do $$
declare
  complaint text := (
{message}
  );
begin
  if complaint is not null then
    raise exception using message = complaint;
  end if;
end $$;
