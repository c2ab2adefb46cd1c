select if(count(*) = 1, null, concat('try again: ', {complaint})) into @steelyard_complaint
from {marks} where mark_id = {id} and mark <=> {mark} for update;
set sql_notes = if(@steelyard_complaint is null, 'off', @steelyard_complaint);
