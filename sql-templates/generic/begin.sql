-- The connector carries out these three beginnings, and COMMIT and ROLLBACK, through JDBC.
begin isolation level serializable;
