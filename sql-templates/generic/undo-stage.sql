rollback;
drop table {stage};
