create table if not exists {target} ({columns});
