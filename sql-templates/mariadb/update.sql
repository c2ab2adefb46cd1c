update {target} t
join {source} s on {condition}
set {assignments};
