select if(count(*) = 1, null, {complaint}) into @steelyard_complaint from (
{query}
) q;
set sql_notes = if(@steelyard_complaint is null, 'off', @steelyard_complaint);
select * into @steelyard_value_{number} from (
{query}
) q;
