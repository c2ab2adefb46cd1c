create index {index} on {stage} ({columns});
