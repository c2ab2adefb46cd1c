set lock_timeout = '30s';
