-- What follows a new table's name to give it the columns of {rows}, and none of them.
as
{rows}
with no data;
