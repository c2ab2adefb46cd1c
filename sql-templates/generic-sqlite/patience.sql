pragma busy_timeout = 30000;
pragma foreign_keys = on;
-- Spilling changed pages waits for every reader, of which one may be this run's own, so they stay in memory up to 1 GB.
pragma cache_spill = 250000;
-- A file that is no database is found out only when it is read.
select count(*) from sqlite_master;
