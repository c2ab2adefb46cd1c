delete from {target} as t
where {condition};
