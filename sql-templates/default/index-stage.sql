create index on {stage} ({columns});
