-- A second run waits here for the first, and then fails to serialize, since the row has changed under its snapshot.
update {marks} set previous_mark = mark, run_id = {run_id} where mark_id = {id};
