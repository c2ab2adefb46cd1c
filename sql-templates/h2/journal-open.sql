-- A later run carries out whatever it finds here, in the order of place.
create table if not exists {journal} (
  table_name varchar, definition_name varchar, place integer, format_version integer not null, statement varchar not null,
  session_id integer not null, primary key (table_name, definition_name, place));
