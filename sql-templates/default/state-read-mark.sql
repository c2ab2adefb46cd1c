select mark from {marks} where mark_id = {id};
