delete from {target} t
where {condition};
