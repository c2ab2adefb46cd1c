set @steelyard_complaint = if(get_lock(concat('steelyard ', left(sha2({table_name}, 256), 32)), @@innodb_lock_wait_timeout),
  null, 'try again: another run holds the lock on a table that this one changes');
set sql_notes = if(@steelyard_complaint is null, 'off', @steelyard_complaint);
