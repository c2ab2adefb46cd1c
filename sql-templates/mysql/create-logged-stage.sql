-- An ordinary table outlives a killed run. The lock says that its run is alive, so that the next can drop it if not.
do get_lock(concat('steelyard ', left(sha2({stage_name}, 256), 32)), 0);
drop table if exists {stage};
create table {stage} {shape};
alter table {stage} comment 'Steelyard staging';
