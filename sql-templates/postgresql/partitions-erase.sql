-- In a rehearsal, takes the rows of the chosen partitions from the copy that stands for their table.
do $$
begin
  execute format('delete from %s where %s', {old_rows}, current_setting('steelyard.covered'));
end $$;
