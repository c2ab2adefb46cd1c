update {marks} set previous_mark = mark, mark = {mark}, run_id = null where mark_id = {id};
