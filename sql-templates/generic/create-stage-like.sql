create table {stage} as
select r.* from (
{rows}
) r
where 1 = 0;
