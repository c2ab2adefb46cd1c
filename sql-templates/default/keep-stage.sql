create table {kept} as select * from {stage};
