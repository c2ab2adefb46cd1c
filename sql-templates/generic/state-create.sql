create table if not exists {format} (version integer not null);
insert into {format} select {version} from (select count(*) as known from {format}) f where f.known = 0;
create table if not exists {marks} (
  mark_id varchar(32) not null primary key,
  source_table varchar(2000) not null,
  source_column varchar(200) not null,
  target_tables varchar(2000) not null,
  mark varchar(200),
  previous_mark varchar(200),
  run_id varchar(100)
);
create table if not exists {runs} (
  run_id varchar(100) not null,
  flow varchar(1000) not null,
  started_at varchar(40) not null,
  mark_id varchar(32) not null,
  previous_mark varchar(200),
  mark varchar(200)
);
