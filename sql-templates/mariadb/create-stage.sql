-- It goes with the connection, even if the process is killed. Aria logs nothing for it, and takes rows of any width.
create temporary table {stage} ({columns}) engine = Aria;
