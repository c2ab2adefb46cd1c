select if(count(*) = 1, null, {complaint}) into @steelyard_complaint from (
{query}
) q;
execute immediate if(@steelyard_complaint is null, 'do 0', 'signal sqlstate ''45000'' set message_text = @steelyard_complaint');
select * into @steelyard_value_{number} from (
{query}
) q;
