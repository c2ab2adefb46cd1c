-- Rows of {target} that a delete would take from under {child}, or cascade into it.
select {keys}
from {target} t
where ({covered})
  and exists (select 1 from {child} c where {matched});
