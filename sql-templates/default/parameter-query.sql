select cast({value} as {type})
from (
{query}
) q (answer);
