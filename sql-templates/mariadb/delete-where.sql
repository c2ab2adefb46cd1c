delete t from {target} t
where {condition};
