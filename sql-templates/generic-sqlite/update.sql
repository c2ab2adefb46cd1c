update {target} as t
set ({columns}) = ({values}){defaults}
from {source} s
where {condition};
