alter table {target} add constraint if not exists {name} check ({definition});
comment on constraint {name} is {comment};
