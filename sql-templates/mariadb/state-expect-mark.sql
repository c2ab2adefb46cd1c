select if(count(*) = 1, null, {complaint}) into @steelyard_complaint
from {marks} where mark_id = {id} and mark <=> {mark};
execute immediate if(@steelyard_complaint is null, 'do 0', 'signal sqlstate ''40001'' set message_text = @steelyard_complaint');
