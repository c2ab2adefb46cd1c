create table {stage} ({columns});
