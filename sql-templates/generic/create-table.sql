create table {target} ({columns});
