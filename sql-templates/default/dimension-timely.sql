-- The accepted rows that can still change their key's history, with its newest version, the head, if it has one.
select
  c.*,
  h.{surrogate} as steelyard_head,
  coalesce({version}, 0) as steelyard_version,
  (h.{surrogate} is null or {departs}) as steelyard_departs
from {speakers} c
left join {heads} h on {same_key}
where h.{surrogate} is null or {not_older};
