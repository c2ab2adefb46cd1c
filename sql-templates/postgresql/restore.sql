-- Adding a constraint validates it, so a violation fails here by the constraint's name.
do $$
declare
  usual_tablespace text := current_setting('default_tablespace');
  command text;
begin
  foreach command in array current_setting('steelyard.restores')::text[] loop
    execute command;
  end loop;
  perform set_config('default_tablespace', usual_tablespace, true);
end $$;
