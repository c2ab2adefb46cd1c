create temporary table {stage} ({columns});
