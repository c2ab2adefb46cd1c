alter table {target} drop constraint if exists {name};
