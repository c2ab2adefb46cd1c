-- An ordinary table outlives a killed run. Its comment says whose it is, so that the next run can drop it.
drop table if exists {stage};
create cached table {stage} {shape};
execute immediate 'comment on table ' || {stage_name} || ' is ''Steelyard staging, session ' || session_id() || '''';
