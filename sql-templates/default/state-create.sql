create table if not exists {format} (version integer not null);
insert into {format} select {version} where not exists (select 1 from {format});
create table if not exists {marks} (
  mark_id varchar(32) primary key,
  source_table varchar not null,
  source_column varchar not null,
  target_tables varchar not null,
  mark varchar,
  previous_mark varchar,
  run_id varchar
);
create table if not exists {runs} (
  run_id varchar not null,
  flow varchar not null,
  started_at timestamp with time zone not null,
  mark_id varchar(32) not null,
  previous_mark varchar,
  mark varchar
);
