alter table {target} drop index if exists {bare_name};
