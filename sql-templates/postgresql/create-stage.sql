create {persistence} table {stage} ({columns});
