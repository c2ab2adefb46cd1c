create temporary table {stage} as
select * from (
{rows}
) shape limit 0;
