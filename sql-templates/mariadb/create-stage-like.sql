create temporary table {stage} engine = Aria as
select * from (
{rows}
) shape limit 0;
