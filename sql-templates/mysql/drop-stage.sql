drop table {stage};
