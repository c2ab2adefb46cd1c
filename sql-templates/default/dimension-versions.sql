select v.*, row_number() over in_order as steelyard_position, lead({valid_from}) over in_order as steelyard_until
from {target} v
where {in_batch}
window in_order as ({window});
