-- H2 takes its snapshot before it waits. Since the row changes, a run that waited is refused, and begins again.
update {turns} set turn = turn + 1 where table_name = {table_name};
