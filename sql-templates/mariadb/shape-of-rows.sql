as select * from (
{rows}
) shape limit 0;
