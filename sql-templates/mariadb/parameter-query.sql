select cast({value} as {type})
from (with steelyard_rows (answer) as (
{query}
) select * from steelyard_rows) q;
