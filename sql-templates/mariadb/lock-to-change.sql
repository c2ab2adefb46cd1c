-- LOCK TABLES would commit. This lock keeps other runs out, and goes with the connection.
set @steelyard_turn = get_lock(concat('steelyard ', left(sha2({table_name}, 256), 32)), @@innodb_lock_wait_timeout);
execute immediate if(@steelyard_turn, 'do 0',
  'signal sqlstate ''HY000'' set mysql_errno = 1205, message_text = ''another run holds the lock on a table that this one changes''');
