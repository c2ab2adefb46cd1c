{left} <=> {right};
