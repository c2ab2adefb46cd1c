-- One snapshot serves every read. It is taken at the first query, which comes after the locks.
begin isolation level repeatable read;
