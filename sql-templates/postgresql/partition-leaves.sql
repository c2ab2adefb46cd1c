-- The partitions of {table} that a load may replace, each with the condition that its rows meet.
select relid as part, pg_get_partition_constraintdef(relid) as holds
from pg_partition_tree({table}) tree
where isleaf and not exists (
  select from pg_partition_ancestors(tree.relid) above join pg_class c on c.oid = above.relid
  where pg_get_expr(c.relpartbound, c.oid) ~ '^(DEFAULT|FOR VALUES WITH)');
