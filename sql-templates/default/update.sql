-- The target is scanned and the source sought, since only the source is sure to have an index.
update {target} t
set ({columns}) = (
  select {values}
  from {source} s
  where {condition}
){defaults}
where exists (
  select 1
  from {source} s
  where {condition}
);
