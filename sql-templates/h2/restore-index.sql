create index if not exists {name} on {target} ({definition});
comment on index {name} is {comment};
