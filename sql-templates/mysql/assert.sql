-- Outside a routine, no SIGNAL can depend on a condition. The refusal of this setting shows the message instead.
select max(message) into @steelyard_complaint from (
{message}
) found;
set sql_notes = if(@steelyard_complaint is null, 'off', @steelyard_complaint);
