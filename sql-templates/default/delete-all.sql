-- Not TRUNCATE: that blocks readers, and shows an empty table to those with an older snapshot.
delete from {target};
