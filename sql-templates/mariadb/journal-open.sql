-- A later run carries out whatever it finds here, unless the lock shows that the entry's session is alive.
do get_lock(concat('steelyard session ', connection_id()), 0);
create table if not exists {journal} (
  table_name varchar(64), definition_name varchar(80), place integer, format_version integer not null,
  statement text not null, session_id bigint not null, primary key (table_name, definition_name, place)
) engine = InnoDB collate = utf8mb4_bin;
