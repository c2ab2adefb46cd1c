select c.*
from (
{rows}
) c
where {condition};
