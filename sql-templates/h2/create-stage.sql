-- It is kept on disk, is not logged, and goes with the connection even if the process is killed.
create cached local temporary table {stage} ({columns});
