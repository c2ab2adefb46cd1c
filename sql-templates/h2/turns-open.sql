-- Whoever may change a table must be able to wait for it.
create table if not exists {turns} (
  table_name varchar primary key, format_version integer not null, turn bigint default 0 not null);
grant select, insert, update on {turns} to public;
