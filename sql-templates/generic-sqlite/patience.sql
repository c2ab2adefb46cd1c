pragma busy_timeout = 30000;
pragma foreign_keys = on;
