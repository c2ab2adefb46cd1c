select left(max(message), 512) into @steelyard_complaint from (
{message}
) found;
execute immediate if(@steelyard_complaint is null, 'do 0', 'signal sqlstate ''45000'' set message_text = @steelyard_complaint');
