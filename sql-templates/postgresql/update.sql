update {target} t
set ({columns}) = row({values}){defaults}
from {source} s
where {condition};
