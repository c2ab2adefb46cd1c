select signal('45000', {complaint})
where 1 <> (select count(*) from (
{query}
) q);
set @steelyard_value_{number} = (
{query}
);
