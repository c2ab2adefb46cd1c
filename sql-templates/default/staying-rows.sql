-- The rows that a delete leaves, which may refer to those that it takes.
select t.*
from {target} t
where not coalesce({condition}, false);
