-- A snapshot does not protect against another loader's TRUNCATE, but this lock does.
lock table {table} in access share mode;
