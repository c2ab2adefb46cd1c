delete from {target} t
where {covered};
