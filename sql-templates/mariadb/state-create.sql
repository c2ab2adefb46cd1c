create table if not exists {format} (version integer not null) engine = InnoDB;
insert into {format} select {version} where not exists (select 1 from {format});
create table if not exists {marks} (
  mark_id varchar(32) primary key,
  source_table {text} not null,
  source_column {text} not null,
  target_tables {text} not null,
  mark {text},
  previous_mark {text},
  run_id {text}
) engine = InnoDB;
create table if not exists {runs} (
  run_id {text} not null,
  flow {text} not null,
  started_at datetime(6) not null,
  mark_id varchar(32) not null,
  previous_mark {text},
  mark {text}
) engine = InnoDB;
