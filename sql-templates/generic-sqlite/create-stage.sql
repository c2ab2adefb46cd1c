-- It lies outside the database's file, so filling it blocks nobody.
create temporary table {stage} ({columns});
