alter table {target} add index if not exists {definition};
